package stc.flink;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.connector.base.source.reader.RecordEmitter;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplitState;
import org.apache.flink.kafka.shaded.org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.flink.kafka.shaded.org.apache.kafka.common.header.Header;

/** Gathers messages of one partition as kafka_source.c reads them, and has them decoded at once. */
final class KafkaMessages
    implements RecordEmitter<ConsumerRecord<byte[], byte[]>, Tuple2<Long, byte[][]>,
                             KafkaPartitionSplitState> {
    private static final int FULL_BYTES = 256 << 10;
    private static final Header[] NO_HEADERS = {};

    final Task task;
    private final boolean readsHeaders;
    private ByteBuffer buffer = allocate(2 * FULL_BYTES);
    private KafkaPartitionSplitState partition; // Null while there is no message.
    private SourceOutput<Tuple2<Long, byte[][]>> output;

    KafkaMessages(Task task, boolean readsHeaders) {
        this.task = task;
        this.readsHeaders = readsHeaders;
    }

    boolean isFull() {
        return buffer.position() >= FULL_BYTES;
    }

    void deliver() {
        if (partition != null) {
            task.feed(buffer);
            task.read();
            buffer.clear();
            partition = null;
            output.collect(Deliveries.take(task));
        }
    }

    @Override
    public void emitRecord(ConsumerRecord<byte[], byte[]> message,
                           SourceOutput<Tuple2<Long, byte[][]>> splitOutput,
                           KafkaPartitionSplitState split) {
        if (split != partition) {
            deliver();
            partition = split;
            output = splitOutput;
            buffer.putInt(message.partition());
            put((message.topic() + '\0').getBytes(StandardCharsets.UTF_8));
        }
        reserve(2 * Long.BYTES + 2 * Integer.BYTES)
            .putLong(message.offset())
            .putLong(message.timestamp())
            .putInt(message.timestampType().id + 1)
            .putInt(message.leaderEpoch().orElse(-1) + 1);
        put(message.key());
        put(message.value());
        Header[] headers = readsHeaders ? message.headers().toArray() : NO_HEADERS;
        reserve(Integer.BYTES).putInt(headers.length);
        for (Header header : headers) {
            put(header.key().getBytes(StandardCharsets.UTF_8));
            put(header.value());
        }
        split.setCurrentOffset(message.offset() + 1);
    }

    private void put(byte[] bytes) {
        if (bytes == null) {
            reserve(Integer.BYTES).putInt(-1);
        } else {
            reserve(Integer.BYTES + bytes.length).putInt(bytes.length).put(bytes);
        }
    }

    private ByteBuffer reserve(int size) {
        if (buffer.remaining() < size) {
            buffer = allocate(buffer.position() + size + FULL_BYTES).put(buffer.flip());
        }
        return buffer;
    }

    private static ByteBuffer allocate(int capacity) {
        return ByteBuffer.allocateDirect(capacity).order(ByteOrder.LITTLE_ENDIAN);
    }
}
