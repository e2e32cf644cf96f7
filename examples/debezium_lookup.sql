-- Revenue by category, from Debezium's changes to orders and a table of products in PostgreSQL.
--
--     psql shop -c "CREATE TABLE products (id INT PRIMARY KEY, category TEXT)" \
--               -c "INSERT INTO products VALUES (7, 'fruit')"
--     echo '{"op": "c", "after": {"id": 1, "product_id": 7, "price": 3.5}}' |
--         kcat -P -b localhost:9092 -t shop.orders
--     SHOP_PASSWORD=... stc run examples/debezium_lookup.sql

CREATE TABLE orders (id INT, product_id INT, price DECIMAL(8, 2), seen AS PROCTIME()) WITH (
  'connector' = 'kafka',
  'topic' = 'shop.orders',
  'properties.bootstrap.servers' = 'localhost:9092',
  'properties.group.id' = 'revenue',
  'scan.startup.mode' = 'earliest-offset',
  'format' = 'debezium-json'
);

CREATE TABLE products (id INT PRIMARY KEY NOT ENFORCED, category STRING) WITH (
  'connector' = 'jdbc',
  'url' = 'jdbc:postgresql://localhost:5432/shop',
  'table-name' = 'products',
  'username' = 'shop',
  'password' = '${env:SHOP_PASSWORD}',
  'lookup.cache' = 'PARTIAL',
  'lookup.partial-cache.max-rows' = '10000',
  'lookup.partial-cache.expire-after-write' = '1 min'
);

SELECT p.category, SUM(o.price) AS revenue
FROM orders o JOIN products FOR SYSTEM_TIME AS OF o.seen AS p ON o.product_id = p.id
GROUP BY p.category;
