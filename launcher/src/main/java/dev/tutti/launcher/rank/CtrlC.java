package dev.tutti.launcher.rank;

/**
 * Tells a shutdown hook whether Ctrl-C is why the JVM exits. Java has no supported way to ask, but it starts a thread
 * named for each signal that it gets, which lives until the exit.
 */
public final class CtrlC {
    private CtrlC() {}

    /** Returns how often this process has had SIGINT. */
    public static int count() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread[] threads = new Thread[2 * root.activeCount()];
        int count = 0;
        for (int i = root.enumerate(threads, false) - 1; i >= 0; i--) {
            count += threads[i].getName().equals("SIGINT handler") ? 1 : 0;
        }
        return count;
    }
}
