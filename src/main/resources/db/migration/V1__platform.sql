-- Every migration runs unchanged on SQLite and PostgreSQL. Our own times are milliseconds since 1970.

create table chunks (
    blob_id text not null,
    number integer not null,
    content bytea not null,
    primary key (blob_id, number)
);

-- Blobs that have chunks but no owner yet.
create table drafts (
    blob_id text primary key,
    written_at bigint not null
);

create table idempotency_keys (
    kind text not null,
    name text not null,
    fingerprint text not null,
    resource_id text not null,
    created_at bigint not null,
    primary key (kind, name)
);
create index idempotency_keys_by_age on idempotency_keys (created_at);

-- As db-scheduler defines it.
create table scheduled_tasks (
    task_name text not null,
    task_instance text not null,
    task_data bytea,
    execution_time timestamp with time zone not null,
    picked boolean not null,
    picked_by text,
    last_success timestamp with time zone,
    last_failure timestamp with time zone,
    consecutive_failures integer,
    last_heartbeat timestamp with time zone,
    version bigint not null,
    priority smallint,
    primary key (task_name, task_instance)
);
create index scheduled_tasks_by_turn on scheduled_tasks (priority desc, execution_time);
