package dev.tutti.mca.context;

import org.jspecify.annotations.Nullable;

/**
 * Makes a plugin's class loader the thread's context loader until it is closed. {@code ServiceLoader.load} and {@code
 * ConfigFactory.load} look there, and would otherwise miss the plugin's own files.
 */
public final class ContextLoader implements AutoCloseable {
    /** Marks a plugin's class loader. A test for the loader's own class would load pf4j in every job. */
    public interface OfPlugin {}

    private static final ContextLoader UNCHANGED = new ContextLoader(null, null);

    private final @Nullable Thread thread;
    private final @Nullable ClassLoader previous;

    private ContextLoader(@Nullable Thread thread, @Nullable ClassLoader previous) {
        this.thread = thread;
        this.previous = previous;
    }

    /** Switches to the loader of an object's class, if that is a plugin's. */
    public static ContextLoader forCodeOf(Object code) {
        return switchTo(code.getClass().getClassLoader());
    }

    /** Switches to a loader, if it is a plugin's. Code on the class path keeps the loader that the program has set. */
    public static ContextLoader switchTo(@Nullable ClassLoader loader) {
        if (!(loader instanceof OfPlugin)) {
            return UNCHANGED;
        }
        Thread thread = Thread.currentThread();
        ContextLoader undo = new ContextLoader(thread, thread.getContextClassLoader());
        thread.setContextClassLoader(loader);
        return undo;
    }

    @Override
    public void close() {
        if (thread != null) {
            thread.setContextClassLoader(previous);
        }
    }
}
