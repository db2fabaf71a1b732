create table sessions (
    id text primary key,
    created_at bigint not null,
    live boolean not null,
    model_id text references models (id),
    experiment_id text,
    -- JSON. Its parts that may be large are in a blob, which the sessions of an experiment share.
    request text not null,
    attachments_blob text,

    -- Rises with every write.
    revision bigint not null,
    changed_at bigint not null,
    status text not null,
    -- A stop or a pause that a worker has yet to carry out.
    wish text,
    -- Only the worker that holds this number may write.
    attempt bigint not null,
    crashes integer not null,
    progress text not null,
    error text,
    outcome text,
    policy_version bigint not null,
    checkpoint_blob text,
    policy_blob text,
    curve_blob text,
    result_blob text
);
create index sessions_by_status on sessions (status, id);
create index sessions_by_model on sessions (model_id) where model_id is not null;
create index sessions_by_experiment on sessions (experiment_id, id) where experiment_id is not null;
create index sessions_by_attachments on sessions (attachments_blob) where attachments_blob is not null;
