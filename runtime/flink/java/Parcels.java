package stc.flink;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.api.common.functions.Partitioner;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.util.OutputTag;

/**
 * The records between operators are parcels (parcel.h). New arrays would cost more than the work on
 * their rows, so a parcel is the start of an array that ends with its size, and is only borrowed.
 */
final class Parcels {
    static final TypeInformation<byte[]> TYPE =
        PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO;

    private static final int KEPT_BYTES = 1 << 20;

    private Parcels() {}

    static int size(byte[] parcel) {
        return ByteBuffer.wrap(parcel).getInt(parcel.length - Integer.BYTES);
    }

    /** An array for a parcel of that size: the old one, which may be null, if that suits. */
    static byte[] resized(byte[] old, int size) {
        int needed = size + Integer.BYTES;
        boolean suits =
            old != null && old.length >= needed && old.length <= Math.max(2L * needed, KEPT_BYTES);
        byte[] parcel = suits ? old : new byte[needed + Math.min(size, KEPT_BYTES) / 4];
        ByteBuffer.wrap(parcel).putInt(parcel.length - Integer.BYTES, size);
        return parcel;
    }

    static int output(byte[] parcel) {
        return ByteBuffer.wrap(parcel).order(ByteOrder.LITTLE_ENDIAN).getInt(0);
    }

    static int destination(byte[] parcel) {
        return ByteBuffer.wrap(parcel).order(ByteOrder.LITTLE_ENDIAN).getInt(Integer.BYTES);
    }

    /** A stage's first output is its operator's main one, and the others are side outputs. */
    static OutputTag<byte[]> tag(int output) {
        return new OutputTag<>("output " + output, ParcelSerializer.TYPE);
    }

    static List<OutputTag<byte[]>> tags(int outputCount) {
        return IntStream.range(0, outputCount).mapToObj(Parcels::tag).collect(Collectors.toList());
    }

    /** Keys each parcel by a number that Flink hashes to the parcel's destination. */
    static final class Key implements KeySelector<byte[], Integer> {
        private final Integer[] keys;

        Key(int parallelism, int keyGroupCount) {
            keys = new Integer[parallelism];
            for (int key = 0, found = 0; found < parallelism; key++) {
                int subtask = KeyGroupRangeAssignment.assignKeyToParallelOperator(
                    key, keyGroupCount, parallelism);
                if (keys[subtask] == null) {
                    keys[subtask] = key;
                    found++;
                }
            }
        }

        @Override
        public Integer getKey(byte[] parcel) {
            return keys[destination(parcel)];
        }
    }

    /** The same for a consumer that has no keys. */
    static final class Address implements KeySelector<byte[], Integer>, Partitioner<Integer> {
        @Override
        public Integer getKey(byte[] parcel) {
            return destination(parcel);
        }

        @Override
        public int partition(Integer destination, int count) {
            return destination;
        }
    }
}
