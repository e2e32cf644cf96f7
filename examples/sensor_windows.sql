-- Each sensor's readings in ten-second windows of event time.
--
--     stc run examples/sensor_windows.sql
--
-- The watermark lets a reading come up to three seconds out of order. The cellar's 11.75 does, and
-- counts. The boiler's 99.0 comes after its window has closed, and is dropped.

SET 'table.local-time-zone' = 'UTC';

CREATE TABLE sensor (
  id STRING,
  epoch_seconds BIGINT,
  temperature DOUBLE,
  ts AS TO_TIMESTAMP(FROM_UNIXTIME(epoch_seconds)),
  WATERMARK FOR ts AS ts - INTERVAL '3' SECOND
) WITH (
  'connector' = 'filesystem',
  'path' = 'examples/sensors.csv',
  'format' = 'csv'
);

SELECT
  id,
  TUMBLE_END(ts, INTERVAL '10' SECOND) AS window_end,
  COUNT(*) AS readings,
  AVG(temperature) AS avg_temperature
FROM sensor
GROUP BY id, TUMBLE(ts, INTERVAL '10' SECOND);
