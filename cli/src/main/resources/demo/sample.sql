-- The demo's sample shop. The values are made up, and the same every time.
DROP SCHEMA IF EXISTS shop CASCADE;
CREATE SCHEMA shop;

CREATE TABLE shop.item (
    item_id integer PRIMARY KEY,
    name varchar(40) NOT NULL,
    category varchar(20) NOT NULL,
    price numeric(8, 2) NOT NULL
);
INSERT INTO shop.item
SELECT n,
    ARRAY['Canvas', 'Steel', 'Cedar', 'Wool', 'Copper', 'Linen'][mod(n, 6) + 1] || ' '
        || ARRAY['tent', 'lantern', 'paddle', 'blanket', 'kettle', 'hammock', 'compass', 'stool', 'flask', 'satchel'][n / 6 + 1],
    ARRAY['Camping', 'Boating', 'Kitchen'][mod(n, 3) + 1],
    4.99 + mod(n * 37, 120)
FROM system_range(1, 59) AS numbers (n);

CREATE TABLE shop.sales (
    sales_id integer PRIMARY KEY,
    item_id integer NOT NULL,
    sales_date date NOT NULL,
    quantity integer NOT NULL,
    amount numeric(10, 2) NOT NULL
);
INSERT INTO shop.sales
SELECT n, item_id, dateadd(DAY, n / 280, DATE '2024-01-01'), mod(n, 5) + 1, price * (mod(n, 5) + 1)
FROM system_range(1, 30000) AS numbers (n) JOIN shop.item ON item_id = mod(n * 31, 59) + 1;

CREATE TABLE shop.store (
    store_id integer PRIMARY KEY,
    town varchar(20) NOT NULL
);
INSERT INTO shop.store VALUES (1, 'Northhaven'), (2, 'Eastport'), (3, 'Westquay');
