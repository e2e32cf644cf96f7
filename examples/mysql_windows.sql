-- Sales by the hour, from a MySQL table that examples/mysql_shop.ddl creates.
--
--     SHOP_PASSWORD=... stc run examples/mysql_windows.sql

SET 'execution.runtime-mode' = 'batch';

CREATE TABLE orders (id INT, product STRING, region STRING, price DECIMAL(8, 2), placed TIMESTAMP(3))
WITH (
  'connector' = 'jdbc',
  'url' = 'jdbc:mysql://localhost:3306/shop',
  'table-name' = 'order',
  'username' = 'shop',
  'password' = '${env:SHOP_PASSWORD}'
);

SELECT window_start, COUNT(*) AS orders, SUM(price) AS revenue
FROM TUMBLE(TABLE orders, DESCRIPTOR(placed), INTERVAL '1' HOUR)
GROUP BY window_start, window_end
ORDER BY window_start;
