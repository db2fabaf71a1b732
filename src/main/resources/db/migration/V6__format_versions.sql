-- The FormatVersion under which a model is parsed. Existing rows keep the meaning that their sessions used.
alter table models add column format_version integer not null default 1;
-- The same for a session's inline model.
alter table sessions add column format_version integer not null default 1;
