-- An experiment never changes. Its status and its figures follow from its sessions.
create table experiments (
    id text primary key,
    created_at bigint not null,
    name text,
    objective text not null,
    -- JSON: what was asked for, the cells, and the ids of their sessions.
    design text not null
);
