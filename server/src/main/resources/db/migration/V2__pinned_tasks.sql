-- The only worker that can do a task: the extractor that is following the log. NULL for any.
ALTER TABLE task ADD COLUMN pinned varchar;
