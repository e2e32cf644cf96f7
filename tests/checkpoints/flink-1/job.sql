-- Windows, a Top-N, an interval join and a running sum, with strings in their state.
SET 'table.local-time-zone' = 'UTC';

CREATE TABLE numbers (n BIGINT, ts AS TO_TIMESTAMP_LTZ(n, 0), WATERMARK FOR ts AS ts - INTERVAL '2' SECOND)
WITH ('connector' = 'datagen', 'rows-per-second' = '5',
      'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '200');
CREATE VIEW events AS
SELECT n, ts, 'key ' || CAST(MOD(n, 5) AS STRING) AS name, 'note ' || CAST(MOD(n * 37, 211) AS STRING) AS note
FROM numbers WHERE n > 0;

CREATE TABLE windows (name STRING, n BIGINT, note STRING)
WITH ('connector' = 'print', 'print-identifier' = 'stored-windows');
CREATE TABLE ranks WITH ('print-identifier' = 'stored-ranks') LIKE windows;
CREATE TABLE pairs WITH ('print-identifier' = 'stored-pairs') LIKE windows;
CREATE TABLE sums WITH ('print-identifier' = 'stored-sums') LIKE windows;

EXECUTE STATEMENT SET BEGIN
INSERT INTO windows SELECT name, SUM(n), MAX(note)
FROM HOP(TABLE events, DESCRIPTOR(ts), INTERVAL '10' SECOND, INTERVAL '30' SECOND)
GROUP BY window_start, window_end, name;
INSERT INTO ranks SELECT name, n, note FROM (
    SELECT *, ROW_NUMBER() OVER (PARTITION BY name ORDER BY note DESC) AS place FROM events)
WHERE place <= 2;
INSERT INTO pairs SELECT a.name, a.n, b.note FROM events a JOIN events b
ON a.name = b.name AND b.ts BETWEEN a.ts + INTERVAL '6' SECOND AND a.ts + INTERVAL '12' SECOND;
INSERT INTO sums SELECT name, SUM(n) OVER (PARTITION BY name ORDER BY ts), note FROM events;
END;
