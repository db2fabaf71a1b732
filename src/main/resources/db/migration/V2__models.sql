-- A model is kept as the bytes that were uploaded, and read again when it is needed.
create table models (
    id text primary key,
    blob_id text not null,
    observe_start boolean not null,
    -- The JSON that GET /models/{id} gives.
    summary text not null
);
