-- One pass over the orders feeds two tables, each with a folder for every partition.
--
--     stc run examples/partitioned_sinks.sql
--     grep -r . examples/output
--
-- Each run adds new files to the folders. `stc explain` shows the scan that both inserts share.

CREATE TABLE orders (
  id INT,
  product STRING,
  region STRING,
  price DOUBLE
) WITH (
  'connector' = 'filesystem',
  'path' = 'examples/orders.csv',
  'format' = 'csv'
);

CREATE TABLE by_product (id INT, price DOUBLE, product STRING) PARTITIONED BY (product)
WITH ('connector' = 'filesystem', 'path' = 'examples/output/by_product', 'format' = 'csv');

CREATE TABLE large_by_region (id INT, price DOUBLE, region STRING) PARTITIONED BY (region)
WITH ('connector' = 'filesystem', 'path' = 'examples/output/large_by_region', 'format' = 'csv');

EXECUTE STATEMENT SET
BEGIN
  INSERT INTO by_product SELECT id, price, product FROM orders;
  INSERT INTO large_by_region SELECT id, price, region FROM orders WHERE price > 3;
END;
