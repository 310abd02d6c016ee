package dev.tutti;

/**
 * A communicator's collectives on one number or boolean from each rank. All ranks give the same type. Where a
 * rank has no result it gets 0, or false.
 */
public sealed interface ScalarCollectives permits Communicator {
    /** Combines all ranks' values, and returns the same result on each. */
    default int allreduce(int value, Op op) {
        int[] result = new int[1];
        self().allreduce(Data.of(new int[] {value}), Data.of(result), op);
        return result[0];
    }

    /** As {@link #allreduce(int, Op)}. */
    default long allreduce(long value, Op op) {
        long[] result = new long[1];
        self().allreduce(Data.of(new long[] {value}), Data.of(result), op);
        return result[0];
    }

    /** As {@link #allreduce(int, Op)}. */
    default float allreduce(float value, Op op) {
        float[] result = new float[1];
        self().allreduce(Data.of(new float[] {value}), Data.of(result), op);
        return result[0];
    }

    /** As {@link #allreduce(int, Op)}. */
    default double allreduce(double value, Op op) {
        double[] result = new double[1];
        self().allreduce(Data.of(new double[] {value}), Data.of(result), op);
        return result[0];
    }

    /** As {@link #allreduce(int, Op)}. */
    default boolean allreduce(boolean value, Op op) {
        boolean[] result = new boolean[1];
        self().allreduce(Data.of(new boolean[] {value}), Data.of(result), op);
        return result[0];
    }

    /** Combines all ranks' values, and returns the result at the root and 0 elsewhere. */
    default int reduce(int value, Op op, int root) {
        int[] result = new int[1];
        self().reduce(Data.of(new int[] {value}), Data.of(result), op, root);
        return result[0];
    }

    /** As {@link #reduce(int, Op, int)}. */
    default long reduce(long value, Op op, int root) {
        long[] result = new long[1];
        self().reduce(Data.of(new long[] {value}), Data.of(result), op, root);
        return result[0];
    }

    /** As {@link #reduce(int, Op, int)}. */
    default float reduce(float value, Op op, int root) {
        float[] result = new float[1];
        self().reduce(Data.of(new float[] {value}), Data.of(result), op, root);
        return result[0];
    }

    /** As {@link #reduce(int, Op, int)}. */
    default double reduce(double value, Op op, int root) {
        double[] result = new double[1];
        self().reduce(Data.of(new double[] {value}), Data.of(result), op, root);
        return result[0];
    }

    /** As {@link #reduce(int, Op, int)}. */
    default boolean reduce(boolean value, Op op, int root) {
        boolean[] result = new boolean[1];
        self().reduce(Data.of(new boolean[] {value}), Data.of(result), op, root);
        return result[0];
    }

    /** Combines the values of the ranks up to and including this one. */
    default int scan(int value, Op op) {
        int[] data = {value};
        self().scan(Data.of(data), op);
        return data[0];
    }

    /** As {@link #scan(int, Op)}. */
    default long scan(long value, Op op) {
        long[] data = {value};
        self().scan(Data.of(data), op);
        return data[0];
    }

    /** As {@link #scan(int, Op)}. */
    default float scan(float value, Op op) {
        float[] data = {value};
        self().scan(Data.of(data), op);
        return data[0];
    }

    /** As {@link #scan(int, Op)}. */
    default double scan(double value, Op op) {
        double[] data = {value};
        self().scan(Data.of(data), op);
        return data[0];
    }

    /** As {@link #scan(int, Op)}. */
    default boolean scan(boolean value, Op op) {
        boolean[] data = {value};
        self().scan(Data.of(data), op);
        return data[0];
    }

    /** Combines the values of the ranks before this one; rank 0 gets 0. With a sum, that is a rank's offset. */
    default int exscan(int value, Op op) {
        int[] result = new int[1];
        self().exscan(Data.of(new int[] {value}), Data.of(result), op);
        return result[0];
    }

    /** As {@link #exscan(int, Op)}. */
    default long exscan(long value, Op op) {
        long[] result = new long[1];
        self().exscan(Data.of(new long[] {value}), Data.of(result), op);
        return result[0];
    }

    /** As {@link #exscan(int, Op)}. */
    default float exscan(float value, Op op) {
        float[] result = new float[1];
        self().exscan(Data.of(new float[] {value}), Data.of(result), op);
        return result[0];
    }

    /** As {@link #exscan(int, Op)}. */
    default double exscan(double value, Op op) {
        double[] result = new double[1];
        self().exscan(Data.of(new double[] {value}), Data.of(result), op);
        return result[0];
    }

    /** As {@link #exscan(int, Op)}. */
    default boolean exscan(boolean value, Op op) {
        boolean[] result = new boolean[1];
        self().exscan(Data.of(new boolean[] {value}), Data.of(result), op);
        return result[0];
    }

    /** Returns the root's value. */
    default int bcast(int value, int root) {
        int[] data = {value};
        self().bcast(Data.of(data), root);
        return data[0];
    }

    /** As {@link #bcast(int, int)}. */
    default long bcast(long value, int root) {
        long[] data = {value};
        self().bcast(Data.of(data), root);
        return data[0];
    }

    /** As {@link #bcast(int, int)}. */
    default float bcast(float value, int root) {
        float[] data = {value};
        self().bcast(Data.of(data), root);
        return data[0];
    }

    /** As {@link #bcast(int, int)}. */
    default double bcast(double value, int root) {
        double[] data = {value};
        self().bcast(Data.of(data), root);
        return data[0];
    }

    /** As {@link #bcast(int, int)}. */
    default boolean bcast(boolean value, int root) {
        boolean[] data = {value};
        self().bcast(Data.of(data), root);
        return data[0];
    }

    /** Returns all ranks' values, in rank order. */
    default int[] allgather(int value) {
        int[] all = new int[contributors()];
        self().allgather(Data.of(new int[] {value}), Data.of(all));
        return all;
    }

    /** As {@link #allgather(int)}. */
    default long[] allgather(long value) {
        long[] all = new long[contributors()];
        self().allgather(Data.of(new long[] {value}), Data.of(all));
        return all;
    }

    /** As {@link #allgather(int)}. */
    default float[] allgather(float value) {
        float[] all = new float[contributors()];
        self().allgather(Data.of(new float[] {value}), Data.of(all));
        return all;
    }

    /** As {@link #allgather(int)}. */
    default double[] allgather(double value) {
        double[] all = new double[contributors()];
        self().allgather(Data.of(new double[] {value}), Data.of(all));
        return all;
    }

    /** As {@link #allgather(int)}. */
    default boolean[] allgather(boolean value) {
        boolean[] all = new boolean[contributors()];
        self().allgather(Data.of(new boolean[] {value}), Data.of(all));
        return all;
    }

    private int contributors() {
        return this instanceof Intercommunicator inter ? inter.remoteSize() : self().size();
    }

    private Communicator self() {
        return (Communicator) this;
    }
}
