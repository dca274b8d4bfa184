-- Of both services.

CREATE TABLE token (
    id varchar PRIMARY KEY,
    -- Of the secret.
    digest varchar NOT NULL UNIQUE,
    name varchar NOT NULL,
    access_role varchar NOT NULL,
    -- A browser's session, which ends with the token that opened it.
    is_session boolean NOT NULL,
    parent varchar REFERENCES token (id) ON DELETE CASCADE,
    created timestamp with time zone NOT NULL,
    expires timestamp with time zone
);

-- Of job-service.

CREATE TABLE saved_connection (
    name varchar PRIMARY KEY,
    document varchar NOT NULL
);

CREATE TABLE job (
    name varchar PRIMARY KEY,
    version integer NOT NULL,
    -- The connections that it names.
    source varchar,
    destination varchar,
    paused boolean NOT NULL,
    next_tick timestamp with time zone,
    timing varchar NOT NULL,
    -- The whole job, encrypted, if it comes from a file that job-service reads. It then has no versions.
    from_file varchar
);
CREATE INDEX job_by_tick ON job (next_tick);

CREATE TABLE job_version (
    job varchar NOT NULL REFERENCES job (name) ON DELETE CASCADE,
    version integer NOT NULL,
    author varchar NOT NULL,
    saved timestamp with time zone NOT NULL,
    yaml varchar NOT NULL,
    PRIMARY KEY (job, version)
);

-- When a waiting run may start, or when a running one times out.
ALTER TABLE run ADD COLUMN due timestamp with time zone;
ALTER TABLE run ADD COLUMN ended timestamp with time zone;
ALTER TABLE run ADD COLUMN continuous boolean DEFAULT false NOT NULL;
UPDATE run SET ended = CURRENT_TIMESTAMP WHERE status NOT IN ('WAITING', 'RUNNING');
CREATE INDEX run_by_queue ON run (status, arrival DESC);
CREATE INDEX run_by_arrival ON run (arrival DESC);
CREATE INDEX run_by_job ON run (job, arrival DESC);
CREATE INDEX run_by_end ON run (ended);

-- The commands that each run answers.
CREATE TABLE run_key (
    job varchar NOT NULL,
    idempotency_key varchar NOT NULL,
    run_id varchar NOT NULL,
    -- JSON: the tables that it names. NULL for all.
    table_names varchar,
    PRIMARY KEY (job, idempotency_key)
);
CREATE INDEX run_key_by_run ON run_key (run_id);
INSERT INTO run_key (job, idempotency_key, run_id) SELECT job, idempotency_key, id FROM run;

-- '' stands for the workers that are in no pool.
ALTER TABLE task ADD COLUMN pool varchar DEFAULT '' NOT NULL;
ALTER TABLE task ADD COLUMN loader_pool varchar DEFAULT '' NOT NULL;
-- Set for a task that a caller of the API is waiting for.
ALTER TABLE task ADD COLUMN expires timestamp with time zone;
ALTER TABLE worker ADD COLUMN pool varchar DEFAULT '' NOT NULL;
ALTER TABLE worker ADD COLUMN host varchar;

-- Of monitor-service.

-- One row, which every change locks first.
CREATE TABLE monitor (id integer PRIMARY KEY);
INSERT INTO monitor VALUES (1);

CREATE TABLE job_statistics (
    job varchar PRIMARY KEY,
    -- Tables that have not been seen since then have left the job.
    listed timestamp with time zone NOT NULL,
    document varchar NOT NULL
);

CREATE TABLE run_statistics (
    id varchar PRIMARY KEY,
    job varchar NOT NULL,
    -- NULL until an event of the run itself has come.
    status varchar,
    started timestamp with time zone NOT NULL,
    document varchar NOT NULL
);
CREATE INDEX run_statistics_by_job ON run_statistics (job, started DESC, id DESC);
CREATE INDEX run_statistics_by_status ON run_statistics (status, started DESC, id DESC);
CREATE INDEX run_statistics_by_start ON run_statistics (started DESC, id DESC);

CREATE TABLE table_statistics (
    run_id varchar NOT NULL,
    table_index integer NOT NULL,
    folded_name varchar NOT NULL,
    status varchar NOT NULL,
    document varchar NOT NULL,
    PRIMARY KEY (run_id, table_index)
);

CREATE TABLE table_health (
    job varchar NOT NULL,
    name varchar NOT NULL,
    folded_name varchar NOT NULL,
    -- The time of its latest event.
    seen timestamp with time zone NOT NULL,
    failed boolean NOT NULL,
    stale_at timestamp with time zone,
    -- The stale_at that an alert was raised for.
    alerted timestamp with time zone,
    document varchar NOT NULL,
    PRIMARY KEY (job, name)
);

CREATE TABLE alert (
    id varchar PRIMARY KEY,
    due timestamp with time zone NOT NULL,
    attempts integer NOT NULL,
    document varchar NOT NULL
);
