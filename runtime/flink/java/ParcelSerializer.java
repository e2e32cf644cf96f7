package stc.flink;

import java.io.IOException;
import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.base.TypeSerializerSingleton;
import org.apache.flink.api.java.typeutils.GenericTypeInfo;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/** Sends only the used part of a parcel's array, and receives each parcel in the same one. */
final class ParcelSerializer extends TypeSerializerSingleton<byte[]> {
    static final TypeInformation<byte[]> TYPE = new GenericTypeInfo<>(byte[].class) {
        @Override
        public TypeSerializer<byte[]> createSerializer(SerializerConfig config) {
            return new ParcelSerializer();
        }
    };

    private transient byte[] received;

    @Override
    public void serialize(byte[] parcel, DataOutputView out) throws IOException {
        out.writeInt(Parcels.size(parcel));
        out.write(parcel, 0, Parcels.size(parcel));
    }

    @Override
    public byte[] deserialize(DataInputView in) throws IOException {
        received = Parcels.resized(received, in.readInt());
        in.readFully(received, 0, Parcels.size(received));
        return received;
    }

    @Override
    public byte[] deserialize(byte[] unused, DataInputView in) throws IOException {
        return deserialize(in);
    }

    @Override
    public ParcelSerializer duplicate() {
        return new ParcelSerializer();
    }

    @Override
    public boolean isImmutableType() {
        return false;
    }

    @Override
    public int getLength() {
        return -1;
    }

    @Override
    public byte[] createInstance() {
        return Parcels.resized(null, 0);
    }

    @Override
    public byte[] copy(byte[] parcel) {
        return parcel.clone();
    }

    @Override
    public byte[] copy(byte[] parcel, byte[] unused) {
        return parcel.clone();
    }

    @Override
    public void copy(DataInputView in, DataOutputView out) throws IOException {
        serialize(deserialize(in), out);
    }

    @Override
    public TypeSerializerSnapshot<byte[]> snapshotConfiguration() {
        throw new UnsupportedOperationException("a parcel is never stored");
    }
}
