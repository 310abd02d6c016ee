package mpi;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record of fields in a byte buffer. A subclass adds its fields, keeps their offsets, and reads them through its own
 * {@link Data}. Each field starts where the last one ended, unless {@link #setOffset} says otherwise; the extent is
 * padded as in C.
 */
@SuppressWarnings("TypeParameterUnusedInFormals") // The API fixes the signature of getData.
public abstract class Struct {
    private record Field(Datatype type, int offset, int length) {}

    private final List<Field> fields = new ArrayList<>();
    private int end;
    private @Nullable Datatype type;

    /** Makes one without fields. */
    public Struct() {}

    Struct(Datatype predefined) {
        type = predefined;
    }

    /** Returns a new view of the subclass's kind. */
    protected abstract Data newData();

    /** Returns the committed datatype. No field can be added afterwards. */
    public final Datatype getType() throws MPIException {
        return Errors.compute(this::type);
    }

    /** Returns the bytes from one record to the next. */
    public final int getExtent() throws MPIException {
        return getType().getExtent();
    }

    /** Views the first record. */
    public final <T extends Data> T getData(ByteBuffer buffer) throws MPIException {
        return getData(buffer, 0);
    }

    /** Views the record with that index. */
    public final <T extends Data> T getData(ByteBuffer buffer, int index) throws MPIException {
        return view(buffer, index * getExtent());
    }

    /** Views the first record, in native byte order. */
    public final <T extends Data> T getData(byte[] array) throws MPIException {
        return getData(array, 0);
    }

    /** Views the record with that index, in native byte order. */
    public final <T extends Data> T getData(byte[] array, int index) throws MPIException {
        return getData(MPI.slice(array, 0), index);
    }

    /** Leaves a gap, so that the next field starts at that offset. */
    public final Struct setOffset(int offset) {
        checkOpen();
        if (offset < end) {
            throw new IllegalArgumentException(
                    "The offset " + offset + " lies within the " + end + " B of the fields so far.");
        }
        end = offset;
        return this;
    }

    /** Adds a field, and returns its offset. */
    public final int addByte() {
        return addByte(1);
    }

    /** Adds an array, and returns its offset. */
    public final int addByte(int length) {
        return add(MPI.BYTE, length);
    }

    /** Adds a field, and returns its offset. */
    public final int addChar() {
        return addChar(1);
    }

    /** Adds an array, and returns its offset. */
    public final int addChar(int length) {
        return add(MPI.CHAR, length);
    }

    /** Adds a field, and returns its offset. */
    public final int addShort() {
        return addShort(1);
    }

    /** Adds an array, and returns its offset. */
    public final int addShort(int length) {
        return add(MPI.SHORT, length);
    }

    /** Adds a field, and returns its offset. */
    public final int addInt() {
        return addInt(1);
    }

    /** Adds an array, and returns its offset. */
    public final int addInt(int length) {
        return add(MPI.INT, length);
    }

    /** Adds a field, and returns its offset. */
    public final int addLong() {
        return addLong(1);
    }

    /** Adds an array, and returns its offset. */
    public final int addLong(int length) {
        return add(MPI.LONG, length);
    }

    /** Adds a field, and returns its offset. */
    public final int addFloat() {
        return addFloat(1);
    }

    /** Adds an array, and returns its offset. */
    public final int addFloat(int length) {
        return add(MPI.FLOAT, length);
    }

    /** Adds a field, and returns its offset. */
    public final int addDouble() {
        return addDouble(1);
    }

    /** Adds an array, and returns its offset. */
    public final int addDouble(int length) {
        return add(MPI.DOUBLE, length);
    }

    /** Adds a record, and returns its offset. */
    public final int addStruct(Struct struct) throws MPIException {
        return addStruct(struct, 1);
    }

    /** Adds an array of records, and returns its offset. */
    public final int addStruct(Struct struct, int length) throws MPIException {
        return addData(struct.getType(), length);
    }

    /** Adds an element of any datatype, and returns its offset. */
    public final int addData(Datatype type) throws MPIException {
        return addData(type, 1);
    }

    /** Adds an array of any datatype, and returns its offset. */
    public final int addData(Datatype type, int length) throws MPIException {
        return Errors.compute(() -> add(type, length));
    }

    private int add(Datatype fieldType, int length) {
        checkOpen();
        int offset = end;
        fields.add(new Field(fieldType, offset, length));
        end = Math.toIntExact(offset + Datatype.layout(fieldType).extent() * length);
        return offset;
    }

    private void checkOpen() {
        if (type != null) {
            throw new IllegalStateException("The struct's datatype is in use, so its fields cannot change.");
        }
    }

    private synchronized Datatype type() {
        if (type == null) {
            type = Datatype.struct(
                    fields.stream().mapToInt(Field::length).toArray(),
                    fields.stream().mapToInt(Field::offset).toArray(),
                    fields.stream().map(Field::type).toArray(Datatype[]::new));
            type.markCommitted();
        }
        return type;
    }

    // The API lets the caller name the class of view, unchecked.
    @SuppressWarnings("unchecked")
    private <T extends Data> T view(ByteBuffer buffer, int start) {
        Data data = newData();
        data.buffer = buffer;
        data.start = start;
        return (T) data;
    }

    /** A view of one record. A field is named by the offset that adding it returned. */
    @SuppressWarnings("ClassCanBeStatic") // Compiled subclasses pass the outer instance.
    public abstract class Data {
        private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

        private ByteBuffer buffer = NOTHING;
        private int start;

        /** Makes one that views nothing yet. */
        public Data() {}

        /** Returns the memory from this record on, to send or receive it. */
        public final ByteBuffer getBuffer() {
            return MPI.slice(buffer, start);
        }

        /** Returns the memory from a field on. */
        protected final ByteBuffer getBuffer(Datatype type, int field) {
            return MPI.slice(buffer, start + field);
        }

        /** Returns the memory from an element of an array on. */
        protected final ByteBuffer getBuffer(Datatype type, int field, int index) throws MPIException {
            return getBuffer(
                    type,
                    field
                            + index
                                    * Errors.compute(() -> Math.toIntExact(
                                            Datatype.layout(type).extent())));
        }

        /** Views a record within this one. */
        protected final <T extends Data> T getData(Struct struct, int field) {
            return getData(struct, field, 0);
        }

        /** Views an element of an array of records. */
        protected final <T extends Data> T getData(Struct struct, int field, int index) {
            return struct.view(
                    buffer,
                    start
                            + field
                            + index
                                    * Math.toIntExact(
                                            Datatype.layout(struct.type()).extent()));
        }

        /** Reads a field. */
        protected final byte getByte(int field) {
            return getByte(field, 0);
        }

        /** Reads an element of an array. */
        protected final byte getByte(int field, int index) {
            return buffer.get(start + field + index);
        }

        /** Writes a field. */
        protected final void putByte(int field, byte v) {
            putByte(field, 0, v);
        }

        /** Writes an element of an array. */
        protected final void putByte(int field, int index, byte v) {
            buffer.put(start + field + index, v);
        }

        /** Reads a field. */
        protected final char getChar(int field) {
            return getChar(field, 0);
        }

        /** Reads an element of an array. */
        protected final char getChar(int field, int index) {
            return buffer.getChar(start + field + index * Character.BYTES);
        }

        /** Writes a field. */
        protected final void putChar(int field, char v) {
            putChar(field, 0, v);
        }

        /** Writes an element of an array. */
        protected final void putChar(int field, int index, char v) {
            buffer.putChar(start + field + index * Character.BYTES, v);
        }

        /** Reads a field. */
        protected final short getShort(int field) {
            return getShort(field, 0);
        }

        /** Reads an element of an array. */
        protected final short getShort(int field, int index) {
            return buffer.getShort(start + field + index * Short.BYTES);
        }

        /** Writes a field. */
        protected final void putShort(int field, short v) {
            putShort(field, 0, v);
        }

        /** Writes an element of an array. */
        protected final void putShort(int field, int index, short v) {
            buffer.putShort(start + field + index * Short.BYTES, v);
        }

        /** Reads a field. */
        protected final int getInt(int field) {
            return getInt(field, 0);
        }

        /** Reads an element of an array. */
        protected final int getInt(int field, int index) {
            return buffer.getInt(start + field + index * Integer.BYTES);
        }

        /** Writes a field. */
        protected final void putInt(int field, int v) {
            putInt(field, 0, v);
        }

        /** Writes an element of an array. */
        protected final void putInt(int field, int index, int v) {
            buffer.putInt(start + field + index * Integer.BYTES, v);
        }

        /** Reads a field. */
        protected final long getLong(int field) {
            return getLong(field, 0);
        }

        /** Reads an element of an array. */
        protected final long getLong(int field, int index) {
            return buffer.getLong(start + field + index * Long.BYTES);
        }

        /** Writes a field. */
        protected final void putLong(int field, long v) {
            putLong(field, 0, v);
        }

        /** Writes an element of an array. */
        protected final void putLong(int field, int index, long v) {
            buffer.putLong(start + field + index * Long.BYTES, v);
        }

        /** Reads a field. */
        protected final float getFloat(int field) {
            return getFloat(field, 0);
        }

        /** Reads an element of an array. */
        protected final float getFloat(int field, int index) {
            return buffer.getFloat(start + field + index * Float.BYTES);
        }

        /** Writes a field. */
        protected final void putFloat(int field, float v) {
            putFloat(field, 0, v);
        }

        /** Writes an element of an array. */
        protected final void putFloat(int field, int index, float v) {
            buffer.putFloat(start + field + index * Float.BYTES, v);
        }

        /** Reads a field. */
        protected final double getDouble(int field) {
            return getDouble(field, 0);
        }

        /** Reads an element of an array. */
        protected final double getDouble(int field, int index) {
            return buffer.getDouble(start + field + index * Double.BYTES);
        }

        /** Writes a field. */
        protected final void putDouble(int field, double v) {
            putDouble(field, 0, v);
        }

        /** Writes an element of an array. */
        protected final void putDouble(int field, int index, double v) {
            buffer.putDouble(start + field + index * Double.BYTES, v);
        }
    }
}
