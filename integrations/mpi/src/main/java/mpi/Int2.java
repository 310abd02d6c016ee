package mpi;

/** The fields of {@link MPI#INT2}: a value and its index, for MINLOC and MAXLOC. */
public final class Int2 extends Struct {
    private static final int VALUE = 0;
    private static final int INDEX = 4;

    Int2() {
        super(MPI.INT2);
    }

    @Override
    protected Int2.Data newData() {
        return new Int2.Data();
    }

    /** A view of one pair. */
    public final class Data extends Struct.Data {
        /** Makes one that views nothing yet. */
        public Data() {}

        /** Returns the value. */
        public int getValue() {
            return getInt(VALUE);
        }

        /** Returns the index. */
        public int getIndex() {
            return getInt(INDEX);
        }

        /** Sets the value. */
        public void putValue(int v) {
            putInt(VALUE, v);
        }

        /** Sets the index. */
        public void putIndex(int v) {
            putInt(INDEX, v);
        }
    }
}
