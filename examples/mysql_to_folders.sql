-- One scan of a MySQL table, which examples/mysql_shop.ddl creates, feeds two partitioned folders.
--
--     SHOP_PASSWORD=... stc run examples/mysql_to_folders.sql
--     grep -r . examples/output

CREATE TABLE orders (id INT, product STRING, region STRING, price DECIMAL(8, 2), placed TIMESTAMP(3))
WITH (
  'connector' = 'jdbc',
  'url' = 'jdbc:mysql://localhost:3306/shop',
  'table-name' = 'order',
  'username' = 'shop',
  'password' = '${env:SHOP_PASSWORD}'
);

CREATE TABLE by_day (id INT, price DECIMAL(8, 2), dt DATE) PARTITIONED BY (dt)
WITH ('connector' = 'filesystem', 'path' = 'examples/output/by_day', 'format' = 'csv');

CREATE TABLE by_region (id INT, product STRING, region STRING) PARTITIONED BY (region)
WITH ('connector' = 'filesystem', 'path' = 'examples/output/by_region', 'format' = 'json');

EXECUTE STATEMENT SET
BEGIN
  INSERT INTO by_day SELECT id, price, CAST(placed AS DATE) FROM orders;
  INSERT INTO by_region SELECT id, product, region FROM orders;
END;
