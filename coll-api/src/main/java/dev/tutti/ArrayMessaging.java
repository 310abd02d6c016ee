package dev.tutti;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The calls of {@link ValueMessaging} with the codec filled in, for strings and the common arrays. The other arrays
 * take {@link Codec#array}.
 */
public sealed interface ArrayMessaging extends ValueMessaging permits Communicator {
    /** Sends all of a value as one message. */
    default void send(int[] value, int destination, int tag) {
        send(ArrayCodec.INTS, value, destination, tag);
    }

    /** As {@link #send(int[], int, int)}. */
    default void send(long[] value, int destination, int tag) {
        send(ArrayCodec.LONGS, value, destination, tag);
    }

    /** As {@link #send(int[], int, int)}. */
    default void send(float[] value, int destination, int tag) {
        send(ArrayCodec.FLOATS, value, destination, tag);
    }

    /** As {@link #send(int[], int, int)}. */
    default void send(double[] value, int destination, int tag) {
        send(ArrayCodec.DOUBLES, value, destination, tag);
    }

    /** As {@link #send(int[], int, int)}. */
    default void send(String value, int destination, int tag) {
        send(Codec.STRING, value, destination, tag);
    }

    /** Receives a message of any length. */
    default int[] recvInts(int source, int tag) {
        return recv(ArrayCodec.INTS, source, tag);
    }

    /** As {@link #recvInts}. */
    default long[] recvLongs(int source, int tag) {
        return recv(ArrayCodec.LONGS, source, tag);
    }

    /** As {@link #recvInts}. */
    default float[] recvFloats(int source, int tag) {
        return recv(ArrayCodec.FLOATS, source, tag);
    }

    /** As {@link #recvInts}. */
    default double[] recvDoubles(int source, int tag) {
        return recv(ArrayCodec.DOUBLES, source, tag);
    }

    /** As {@link #recvInts}. */
    default String recvString(int source, int tag) {
        return recv(Codec.STRING, source, tag);
    }

    /** Returns the root's value, as {@link #bcast(Codec, Object, int)} does. */
    default int[] bcast(int @Nullable [] value, int root) {
        return bcast(ArrayCodec.INTS, value, root);
    }

    /** As {@link #bcast(int[], int)}. */
    default long[] bcast(long @Nullable [] value, int root) {
        return bcast(ArrayCodec.LONGS, value, root);
    }

    /** As {@link #bcast(int[], int)}. */
    default float[] bcast(float @Nullable [] value, int root) {
        return bcast(ArrayCodec.FLOATS, value, root);
    }

    /** As {@link #bcast(int[], int)}. */
    default double[] bcast(double @Nullable [] value, int root) {
        return bcast(ArrayCodec.DOUBLES, value, root);
    }

    /** As {@link #bcast(int[], int)}. */
    default String bcast(@Nullable String value, int root) {
        return bcast(Codec.STRING, value, root);
    }

    /** Returns the part that the root has for this rank. The others' parts are ignored, and may be null. */
    default int[] scatter(int @Nullable [][] parts, int root) {
        return scatter(ArrayCodec.INTS, parts == null ? null : Arrays.asList(parts), root);
    }

    /** As {@link #scatter(int[][], int)}. */
    default long[] scatter(long @Nullable [][] parts, int root) {
        return scatter(ArrayCodec.LONGS, parts == null ? null : Arrays.asList(parts), root);
    }

    /** As {@link #scatter(int[][], int)}. */
    default float[] scatter(float @Nullable [][] parts, int root) {
        return scatter(ArrayCodec.FLOATS, parts == null ? null : Arrays.asList(parts), root);
    }

    /** As {@link #scatter(int[][], int)}. */
    default double[] scatter(double @Nullable [][] parts, int root) {
        return scatter(ArrayCodec.DOUBLES, parts == null ? null : Arrays.asList(parts), root);
    }

    /** As {@link #scatter(int[][], int)}. */
    default String scatter(String @Nullable [] parts, int root) {
        return scatter(Codec.STRING, parts == null ? null : Arrays.asList(parts), root);
    }

    /** Returns all ranks' values at the root, in rank order, and none elsewhere. */
    default int[][] gather(int[] value, int root) {
        return gather(ArrayCodec.INTS, value, root).toArray(int[][]::new);
    }

    /** As {@link #gather(int[], int)}. */
    default long[][] gather(long[] value, int root) {
        return gather(ArrayCodec.LONGS, value, root).toArray(long[][]::new);
    }

    /** As {@link #gather(int[], int)}. */
    default float[][] gather(float[] value, int root) {
        return gather(ArrayCodec.FLOATS, value, root).toArray(float[][]::new);
    }

    /** As {@link #gather(int[], int)}. */
    default double[][] gather(double[] value, int root) {
        return gather(ArrayCodec.DOUBLES, value, root).toArray(double[][]::new);
    }

    /** As {@link #gather(int[], int)}. */
    default String[] gather(String value, int root) {
        return gather(Codec.STRING, value, root).toArray(String[]::new);
    }

    /** Returns all ranks' values, in rank order. */
    default int[][] allgather(int[] value) {
        return allgather(ArrayCodec.INTS, value).toArray(int[][]::new);
    }

    /** As {@link #allgather(int[])}. */
    default long[][] allgather(long[] value) {
        return allgather(ArrayCodec.LONGS, value).toArray(long[][]::new);
    }

    /** As {@link #allgather(int[])}. */
    default float[][] allgather(float[] value) {
        return allgather(ArrayCodec.FLOATS, value).toArray(float[][]::new);
    }

    /** As {@link #allgather(int[])}. */
    default double[][] allgather(double[] value) {
        return allgather(ArrayCodec.DOUBLES, value).toArray(double[][]::new);
    }

    /** As {@link #allgather(int[])}. */
    default String[] allgather(String value) {
        return allgather(Codec.STRING, value).toArray(String[]::new);
    }

    /** Sends {@code parts[r]} to each rank r, and returns what each has sent to this one. */
    default int[][] alltoall(int[][] parts) {
        return alltoall(ArrayCodec.INTS, Arrays.asList(parts)).toArray(int[][]::new);
    }

    /** As {@link #alltoall(int[][])}. */
    default long[][] alltoall(long[][] parts) {
        return alltoall(ArrayCodec.LONGS, Arrays.asList(parts)).toArray(long[][]::new);
    }

    /** As {@link #alltoall(int[][])}. */
    default float[][] alltoall(float[][] parts) {
        return alltoall(ArrayCodec.FLOATS, Arrays.asList(parts)).toArray(float[][]::new);
    }

    /** As {@link #alltoall(int[][])}. */
    default double[][] alltoall(double[][] parts) {
        return alltoall(ArrayCodec.DOUBLES, Arrays.asList(parts)).toArray(double[][]::new);
    }

    /** As {@link #alltoall(int[][])}. */
    default String[] alltoall(String[] parts) {
        return alltoall(Codec.STRING, Arrays.asList(parts)).toArray(String[]::new);
    }
}
