-- Running counts of clicks, from CSV messages in Kafka to a document for each page.
--
--     echo 'mei,/cart' | kcat -P -b localhost:9092 -t clicks
--     stc run examples/kafka_to_search.sql --checkpoint-dir checkpoints &
--     curl 'localhost:9200/page_counts/_search?pretty'

CREATE TABLE clicks (visitor STRING, page STRING) WITH (
  'connector' = 'kafka',
  'topic' = 'clicks',
  'properties.bootstrap.servers' = 'localhost:9092',
  'properties.group.id' = 'page-counts',
  'scan.startup.mode' = 'earliest-offset',
  'format' = 'csv'
);

CREATE TABLE page_counts (
  page STRING PRIMARY KEY NOT ENFORCED,
  clicks BIGINT,
  visitors BIGINT
) WITH (
  'connector' = 'opensearch',
  'hosts' = 'http://localhost:9200',
  'index' = 'page_counts'
);

INSERT INTO page_counts
SELECT page, COUNT(*), COUNT(DISTINCT visitor) FROM clicks GROUP BY page;
