-- Six million rows shaped like TPC-H's lineitem, with a timestamp as the 17th column. The values are made up.
SELECT setseed(0.42);
CREATE TABLE lineitem AS
WITH words AS (
    SELECT string_to_array('anchor barge cargo deck estuary ferry gale harbour island jetty keel lighthouse mooring north '
        'oar pier quay rudder sail tide under vessel wharf yard across slowly quickly calm rough early late final spare '
        'heavy light above beside toward drifts waits turns sways rests loads crosses returns the a of and', ' ') AS word
)
SELECT (n / 4 * 3 + 1)::bigint AS orderkey,
    (1 + random() * 199999)::integer AS partkey,
    (1 + random() * 9999)::integer AS suppkey,
    n % 4 + 1 AS linenumber,
    (1 + (random() * 49)::integer)::numeric(15, 2) AS quantity,
    (900 + random() * 104000)::numeric(15, 2) AS extendedprice,
    (random() * 0.10)::numeric(15, 2) AS discount,
    (random() * 0.08)::numeric(15, 2) AS tax,
    (ARRAY['A', 'N', 'R'])[1 + floor(random() * 3)]::varchar(1) AS returnflag,
    (ARRAY['F', 'O'])[1 + floor(random() * 2)]::varchar(1) AS linestatus,
    DATE '1992-01-02' + (random() * 2520)::integer AS shipdate,
    DATE '1992-01-31' + (random() * 2460)::integer AS commitdate,
    DATE '1992-01-04' + (random() * 2550)::integer AS receiptdate,
    (ARRAY['DELIVER IN PERSON', 'COLLECT COD', 'NONE', 'TAKE BACK RETURN'])[1 + floor(random() * 4)]::varchar(25) AS shipinstruct,
    (ARRAY['AIR', 'REG AIR', 'RAIL', 'SHIP', 'TRUCK', 'MAIL', 'FOB'])[1 + floor(random() * 7)]::varchar(10) AS shipmode,
    left(concat_ws(' ', word[1 + floor(random() * 50)], word[1 + floor(random() * 50)], word[1 + floor(random() * 50)],
        word[1 + floor(random() * 50)], word[1 + floor(random() * 50)], word[1 + floor(random() * 50)],
        word[1 + floor(random() * 50)]), 10 + (random() * 33)::integer)::varchar(44) AS comment,
    TIMESTAMP '2024-01-01' + (n + random()) * INTERVAL '1 second' AS modified
FROM generate_series(0, 5999999) AS n, words;
