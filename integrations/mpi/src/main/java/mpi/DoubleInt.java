package mpi;

/** The fields of {@link MPI#DOUBLE_INT}: a value and its index, for MINLOC and MAXLOC. */
public final class DoubleInt extends Struct {
    private static final int VALUE = 0;
    private static final int INDEX = 8;

    DoubleInt() {
        super(MPI.DOUBLE_INT);
    }

    @Override
    protected DoubleInt.Data newData() {
        return new DoubleInt.Data();
    }

    /** A view of one pair. */
    public final class Data extends Struct.Data {
        /** Makes one that views nothing yet. */
        public Data() {}

        /** Returns the value. */
        public double getValue() {
            return getDouble(VALUE);
        }

        /** Returns the index. */
        public int getIndex() {
            return getInt(INDEX);
        }

        /** Sets the value. */
        public void putValue(double v) {
            putDouble(VALUE, v);
        }

        /** Sets the index. */
        public void putIndex(int v) {
            putInt(INDEX, v);
        }
    }
}
