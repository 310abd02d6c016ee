package mpi;

/** The fields of {@link MPI#LONG_INT}: a value and its index, for MINLOC and MAXLOC. */
public final class LongInt extends Struct {
    private static final int VALUE = 0;
    private static final int INDEX = 8;

    LongInt() {
        super(MPI.LONG_INT);
    }

    @Override
    protected LongInt.Data newData() {
        return new LongInt.Data();
    }

    /** A view of one pair. */
    public final class Data extends Struct.Data {
        /** Makes one that views nothing yet. */
        public Data() {}

        /** Returns the value. */
        public long getValue() {
            return getLong(VALUE);
        }

        /** Returns the index. */
        public int getIndex() {
            return getInt(INDEX);
        }

        /** Sets the value. */
        public void putValue(long v) {
            putLong(VALUE, v);
        }

        /** Sets the index. */
        public void putIndex(int v) {
            putInt(INDEX, v);
        }
    }
}
