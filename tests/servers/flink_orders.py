"""A job over files, with a window, a join and a Top-N, that crawls until a test lets it go."""

import random
from pathlib import Path

from flink_jars import committed_lines

SINKS = ("copied", "totals", "leaders", "paid", "marked")
SCRIPT = """
SET 'execution.checkpointing.interval' = '1 s';
SET 'state.checkpoints.dir' = '{folder}/checkpoints';
SET 'restart-strategy' = 'fixed-delay';
SET 'restart-strategy.fixed-delay.attempts' = '100';
SET 'execution.checkpointing.min-pause' = '500 ms';
SET 'table.local-time-zone' = 'UTC';

CREATE FUNCTION paced(id BIGINT, brake STRING) RETURNS BIGINT LANGUAGE C AS $$
    #include <unistd.h>
    if (id % 8000 == 0) {{
        char path[4096];
        snprintf(path, sizeof path, "%.*s", (int)brake.length, brake.data);
        if (access(path, F_OK) == 0) usleep({pause_us});
    }}
    return id;
$$;
CREATE TABLE orders (id BIGINT, buyer STRING, note STRING, price INT,
    ts AS TO_TIMESTAMP_LTZ(paced(id, '{folder}/brake'), 3), WATERMARK FOR ts AS ts - INTERVAL '1' SECOND)
WITH ('connector' = 'filesystem', 'path' = '{folder}/orders', 'format' = 'csv');
CREATE TABLE payments (id BIGINT, card STRING)
WITH ('connector' = 'filesystem', 'path' = '{folder}/payments.csv', 'format' = 'csv');

CREATE TABLE copied (id BIGINT, note STRING)
WITH ('connector' = 'filesystem', 'path' = '{output}/copied', 'format' = 'csv');
CREATE TABLE totals (ends BIGINT, buyer STRING, total INT, last_note STRING)
WITH ('connector' = 'filesystem', 'path' = '{output}/totals', 'format' = 'csv');
CREATE TABLE leaders (place BIGINT, buyer STRING, id BIGINT, note STRING)
WITH ('connector' = 'filesystem', 'path' = '{output}/leaders', 'format' = 'csv');
CREATE TABLE paid (id BIGINT, note STRING, card STRING)
WITH ('connector' = 'filesystem', 'path' = '{output}/paid', 'format' = 'csv');
CREATE TABLE marked (id BIGINT, lot BIGINT) PARTITIONED BY (lot)
WITH ('connector' = 'filesystem', 'path' = '{output}/marked', 'format' = 'csv',
      'sink.partition-commit.policy.kind' = 'success-file');

CREATE VIEW windows AS SELECT * FROM TUMBLE(TABLE orders, DESCRIPTOR(ts), INTERVAL '1' MINUTE);
EXECUTE STATEMENT SET BEGIN
INSERT INTO copied SELECT id, note FROM orders;
INSERT INTO marked SELECT id, id / 50000 FROM orders;
INSERT INTO totals SELECT MAX(id), buyer, SUM(price), MAX(note) FROM windows
GROUP BY window_start, window_end, buyer;
INSERT INTO leaders SELECT place, buyer, id, note FROM (
    SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end, buyer
                                 ORDER BY price DESC, id) AS place FROM windows) WHERE place <= 2;
INSERT INTO paid SELECT orders.id, note, card FROM orders JOIN payments ON orders.id = payments.id;
END;
"""


class Orders:
    """Two files of orders, one after the other in time, and one of payments that soon ends."""

    def __init__(self, folder, count, pause_us=1_000_000):
        self.folder, self.count, self.pause_us = Path(folder), count, pause_us
        self.brake = self.folder / "brake"
        generator = random.Random(11)
        (self.folder / "orders").mkdir()
        for first in (0, count // 2):
            with (self.folder / "orders" / f"{first:09}.csv").open("w") as file:
                for number in range(first + 1, first + count // 2 + 1):
                    bits = generator.getrandbits(48)
                    file.write(f"{number},buyer {bits % 997},{bits:x},{bits % 1000}\n")
        payments = (f"{number},card {number * 7}\n" for number in range(1, count, 13))
        (self.folder / "payments.csv").write_text("".join(payments))

    def script(self, output):
        return SCRIPT.format(folder=self.folder, output=output, pause_us=self.pause_us)


def results(output):
    return {sink: committed_lines(Path(output, sink)) for sink in SINKS}


def committed_count(output):
    """Of the orders."""
    return sum(path.read_bytes().count(b"\n") for path in Path(output, "copied").glob("[!._]*"))
