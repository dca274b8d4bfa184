-- Gives Babelfish for PostgreSQL the tables and functions that SQL Server documents for change data capture.
-- A trigger stands in for the capture job. It numbers transactions as they first write, so they must not overlap.
-- The schemas of a database are named DATABASE_dbo and DATABASE_cdc here.
CREATE SEQUENCE IF NOT EXISTS sys.capture_numbers;

CREATE OR REPLACE FUNCTION sys.capture_lsn(number bigint) RETURNS sys.bbf_binary LANGUAGE sql AS $$
    SELECT ('\x0000'::bytea || int8send(number))::sys.bbf_varbinary::sys.binary(10)
$$;

CREATE OR REPLACE FUNCTION sys.capture_next() RETURNS sys.bbf_binary LANGUAGE sql SECURITY DEFINER AS $$
    SELECT sys.capture_lsn(nextval('sys.capture_numbers'))
$$;

CREATE OR REPLACE FUNCTION sys.fn_cdc_increment_lsn(lsn sys.bbf_varbinary) RETURNS sys.bbf_varbinary LANGUAGE sql AS $$
    SELECT sys.capture_lsn(('x' || right(encode(lsn::bytea, 'hex'), 16))::pg_catalog.bit(64)::bigint + 1)::sys.bbf_varbinary
$$;

CREATE OR REPLACE FUNCTION sys.fn_cdc_get_max_lsn() RETURNS sys.bbf_varbinary LANGUAGE plpgsql SECURITY DEFINER AS $$
DECLARE lsn sys.bbf_binary;
BEGIN
    EXECUTE format('SELECT start_lsn FROM %I.lsn_time_mapping ORDER BY 1 DESC LIMIT 1', sys.db_name()::text || '_cdc') INTO lsn;
    RETURN lsn::sys.bbf_varbinary;
END $$;

-- Babelfish takes the maximum of binary values as integers, and sends a binary value of no declared length as one byte.
CREATE OR REPLACE FUNCTION sys.capture_later(known sys.bbf_varbinary, lsn sys.bbf_binary) RETURNS sys.bbf_varbinary LANGUAGE sql AS $$
    SELECT greatest(known, lsn::sys.bbf_varbinary)
$$;
CREATE OR REPLACE AGGREGATE sys.max(sys.bbf_binary) (SFUNC = sys.capture_later, STYPE = sys.bbf_varbinary);

CREATE OR REPLACE PROCEDURE sys.sp_cdc_help_change_data_capture() LANGUAGE pltsql AS $$
BEGIN
    SELECT capture_instance FROM cdc.change_tables
END $$;

CREATE OR REPLACE VIEW sys.dm_cdc_log_scan_sessions AS
SELECT 1 AS session_id, sys.getdate() AS start_time, sys.getdate() AS end_time, 1 AS empty_scan_count, '' AS start_lsn;
GRANT SELECT ON sys.dm_cdc_log_scan_sessions TO PUBLIC;

-- The position of the transaction, which its first call adds to the log.
CREATE OR REPLACE FUNCTION sys.capture_position(cdc text) RETURNS sys.bbf_binary LANGUAGE plpgsql SECURITY DEFINER AS $$
DECLARE lsn sys.bbf_binary;
BEGIN
    EXECUTE format('SELECT start_lsn FROM %I.lsn_time_mapping WHERE tran_id = $1', cdc) INTO lsn USING sys.capture_lsn(txid_current());
    IF lsn IS NULL THEN
        lsn := sys.capture_next();
        EXECUTE format('INSERT INTO %I.lsn_time_mapping VALUES ($1, sys.getdate(), sys.getdate(), $2)', cdc) USING lsn, sys.capture_lsn(txid_current());
    END IF;
    RETURN lsn;
END $$;

CREATE OR REPLACE FUNCTION sys.capture_row() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER AS $$
DECLARE
    changes regclass := TG_ARGV[1];
    lsn sys.bbf_binary := sys.capture_position(TG_ARGV[0]);
    place sys.bbf_binary := sys.capture_next();
    command integer := currval('sys.capture_numbers');
    statement text;
BEGIN
    SELECT format('INSERT INTO %s ("__$start_lsn", "__$seqval", "__$command_id", "__$operation", "__$update_mask", %s) SELECT $1, $2, $3, $4, $1, %s',
                  changes, string_agg(quote_ident(c.attname), ', '), string_agg('($5).' || quote_ident(c.attname), ', '))
    INTO statement FROM pg_attribute c JOIN pg_attribute t ON t.attname = c.attname AND t.attrelid = TG_RELID AND NOT t.attisdropped
    WHERE c.attrelid = changes AND c.attnum > 0;
    -- An update of the key is a delete and an insert.
    IF TG_OP <> 'INSERT' THEN
        EXECUTE statement USING lsn, place, command, CASE WHEN NEW.id = OLD.id THEN 3 ELSE 1 END, OLD;
    END IF;
    IF TG_OP <> 'DELETE' THEN
        EXECUTE statement USING lsn, place, command, CASE WHEN NEW.id = OLD.id THEN 4 ELSE 2 END, NEW;
    END IF;
    RETURN NULL;
END $$;
