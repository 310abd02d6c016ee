package mpi;

/** The fields of {@link MPI#FLOAT_INT}: a value and its index, for MINLOC and MAXLOC. */
public final class FloatInt extends Struct {
    private static final int VALUE = 0;
    private static final int INDEX = 4;

    FloatInt() {
        super(MPI.FLOAT_INT);
    }

    @Override
    protected FloatInt.Data newData() {
        return new FloatInt.Data();
    }

    /** A view of one pair. */
    public final class Data extends Struct.Data {
        /** Makes one that views nothing yet. */
        public Data() {}

        /** Returns the value. */
        public float getValue() {
            return getFloat(VALUE);
        }

        /** Returns the index. */
        public int getIndex() {
            return getInt(INDEX);
        }

        /** Sets the value. */
        public void putValue(float v) {
            putFloat(VALUE, v);
        }

        /** Sets the index. */
        public void putIndex(int v) {
            putInt(INDEX, v);
        }
    }
}
