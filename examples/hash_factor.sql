-- Hashes each sensor's name with a function from a C file, which takes a factor as a parameter.
--
--     stc run examples/hash_factor.sql
--
-- For ASCII text the result is that of Java's `id.hashCode() * 12`.

CREATE FUNCTION name_hash(text STRING) RETURNS INT
LANGUAGE C AS 'hash' USING FILE 'hash_factor.c' WITH ('factor' = '12');

CREATE TABLE sensor (id STRING, epoch_seconds BIGINT, temperature DOUBLE)
WITH ('connector' = 'filesystem', 'path' = 'examples/sensors.csv', 'format' = 'csv');

SELECT DISTINCT id, name_hash(id) AS code FROM sensor;
