-- The running average of each user's purchases over 60, read from a socket as they arrive.
--
-- Start a server, then run the script in another terminal:
--     nc -l 127.0.0.1 9000
--     stc run examples/socket_average.sql
-- Type lines such as `kettle,90,mei` and `lamp,70,mei` into the server. The second one retracts
-- mei's first average (-U) and gives the new one (+U). The job ends when the server does.

CREATE TABLE purchases (
  name STRING,
  price DOUBLE,
  username STRING
) WITH (
  'connector' = 'socket',
  'hostname' = '127.0.0.1',
  'port' = '9000',
  'format' = 'csv'
);

SELECT username, AVG(price) AS avg_price
FROM purchases
WHERE price > 60
GROUP BY username;
