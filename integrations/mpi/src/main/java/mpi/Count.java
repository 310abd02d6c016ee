package mpi;

import org.jspecify.annotations.Nullable;

/** A number of elements that may exceed an int. */
@SuppressWarnings("ComparableType") // The API has compareTo(Object).
public final class Count implements Comparable<Object> {
    private long count;

    /** Makes one. */
    public Count(long count) {
        this.count = count;
    }

    /** Returns the number. */
    public long getCount() {
        return count;
    }

    /** Changes the number. */
    public void setCount(long count) {
        this.count = count;
    }

    @Override
    public int compareTo(Object obj) {
        return obj instanceof Count other ? Long.compare(count, other.count) : -1;
    }

    @Override
    public boolean equals(@Nullable Object obj) {
        return obj instanceof Count other && count == other.count;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(count);
    }
}
