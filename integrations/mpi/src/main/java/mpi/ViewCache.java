package mpi;

import dev.tutti.Data;
import dev.tutti.jit.NotInlined;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * The views of the buffers that one communicator's collectives have used last. Loops pass the same few buffers again and
 * again, and making their views anew would add a fifth to the time of a short call.
 *
 * <p>It has no lock: entries are immutable, so threads that race only make a view twice.
 */
final class ViewCache {
    private static final int CAPACITY = 8;

    private record Entry(@Nullable Object buffer, long count, dev.tutti.Datatype layout, Data view) {}

    /** Weak, so that the cache keeps no buffer from the garbage collector. */
    private volatile WeakReference<@Nullable Entry[]> entries = new WeakReference<>(new Entry[CAPACITY]);

    private int oldest;

    /** Returns what {@link BufferViews#view} does. */
    @NotInlined
    Data get(@Nullable Object buffer, long count, @Nullable Datatype type) {
        dev.tutti.Datatype layout = Datatype.committed(type);
        @Nullable Entry[] known = entries.get();
        if (known == null) {
            known = new Entry[CAPACITY];
            entries = new WeakReference<>(known);
        }
        for (Entry entry : known) {
            if (entry != null && entry.buffer == buffer && entry.count == count && entry.layout == layout) {
                return entry.view;
            }
        }
        Data view = BufferViews.view(buffer, count, type);
        known[oldest++ & (CAPACITY - 1)] = new Entry(buffer, count, layout, view);
        return view;
    }
}
