-- What a live session has taken in since its checkpoint: a row for each commit, under the session's revision.
create table live_log (
    session_id text not null references sessions (id) on delete cascade,
    revision bigint not null,
    -- Empty in the row that marks the checkpoint.
    journal bytea not null,
    primary key (session_id, revision)
);

-- The last call of each stream that was closed or expired, so that it still counts once if it is sent again.
create table gone_streams (
    session_id text not null references sessions (id) on delete cascade,
    stream text not null,
    sequence bigint not null,
    fingerprint bigint not null,
    cell integer not null,
    probability double precision not null,
    policy_version bigint not null,
    stored_at bigint not null,
    primary key (session_id, stream)
);
create index gone_streams_by_age on gone_streams (session_id, stored_at);
