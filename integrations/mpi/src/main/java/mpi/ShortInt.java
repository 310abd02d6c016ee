package mpi;

/** The fields of {@link MPI#SHORT_INT}: a value and its index, for MINLOC and MAXLOC. */
public final class ShortInt extends Struct {
    private static final int VALUE = 0;
    private static final int INDEX = 4;

    ShortInt() {
        super(MPI.SHORT_INT);
    }

    @Override
    protected ShortInt.Data newData() {
        return new ShortInt.Data();
    }

    /** A view of one pair. */
    public final class Data extends Struct.Data {
        /** Makes one that views nothing yet. */
        public Data() {}

        /** Returns the value. */
        public short getValue() {
            return getShort(VALUE);
        }

        /** Returns the index. */
        public int getIndex() {
            return getInt(INDEX);
        }

        /** Sets the value. */
        public void putValue(short v) {
            putShort(VALUE, v);
        }

        /** Sets the index. */
        public void putIndex(int v) {
            putInt(INDEX, v);
        }
    }
}
