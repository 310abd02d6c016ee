package dev.tutti.runtime.status;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Searches this JVM for a thread that could yet call Tutti. Every thread counts as one unless it is known not to. */
final class OtherCallers {
    private static final Set<String> JVM_THREADS = Set.of(
            "Reference Handler",
            "Finalizer",
            "Signal Dispatcher",
            "Notification Thread",
            "Common-Cleaner",
            "Attach Listener",
            "DestroyJavaVM");

    /** What a search has found, from the most to the least likely to call. */
    enum Found {
        ANY,
        IDLE_DAEMONS,
        NONE
    }

    private OtherCallers() {}

    /**
     * Searches all threads.
     *
     * @param waiting the ids of the threads that wait for the job
     * @param ranks how many of the progress engines in this JVM are known not to call
     */
    static Found besides(Collection<Long> waiting, int ranks) {
        long idBefore = nextThreadId();
        Set<Long> known = new HashSet<>(waiting);
        int engines = 0;
        boolean virtual = false;
        Found found = Found.NONE;
        Map<Thread, StackTraceElement[]> threads = Thread.getAllStackTraces();
        for (Map.Entry<Thread, StackTraceElement[]> entry : threads.entrySet()) {
            Thread thread = entry.getKey();
            engines += thread.getName().startsWith("tutti-progress-") ? 1 : 0;
            if (VirtualThreads.isScheduler(thread)) {
                virtual = true;
            } else if (!known.contains(thread.threadId()) && couldCall(thread, List.of(entry.getValue()))) {
                if (!isIdleDaemon(thread)) {
                    return Found.ANY;
                }
                found = Found.IDLE_DAEMONS;
            }
            known.add(thread.threadId());
        }
        // A future of another job's request could run the program's code.
        if (engines != ranks || (virtual && !VirtualThreads.noneBesides(known))) {
            return Found.ANY;
        }
        // A thread that was missed because it had just ended may have started another.
        boolean noneNew =
                threads.keySet().containsAll(Thread.getAllStackTraces().keySet());
        return noneNew && nextThreadId() == idBefore + 1 ? found : Found.ANY;
    }

    /** All threads, virtual ones too, draw their ids from one counter. */
    private static long nextThreadId() {
        return new Thread(() -> {}).threadId();
    }

    private static boolean isIdleDaemon(Thread thread) {
        return thread.isDaemon()
                && thread.getState() != Thread.State.RUNNABLE
                && !thread.getName().startsWith("tutti-");
    }

    static boolean couldCall(Thread thread, List<StackTraceElement> stack) {
        if (JVM_THREADS.contains(thread.getName()) && stack.stream().allMatch(OtherCallers::isJdk)) {
            return false;
        }
        return !thread.isDaemon() || !(isOurs(thread, stack) || onlySleepsAndPrints(thread, stack));
    }

    // The threads of ranks and of the test kit run the program's code.
    private static boolean isOurs(Thread thread, List<StackTraceElement> stack) {
        String name = thread.getName();
        return name.startsWith("tutti-")
                && !name.startsWith("tutti-rank-")
                && !name.startsWith("tutti-testkit")
                && stack.stream()
                        .allMatch(frame -> isJdk(frame) || frame.getClassName().startsWith("dev.tutti."));
    }

    /** The thread must run one method of the program directly: a pool or a timer could run another next. */
    private static boolean onlySleepsAndPrints(Thread thread, List<StackTraceElement> stack) {
        List<StackTraceElement> fromBottom = stack.reversed().stream()
                .dropWhile(frame -> frame.getClassName().equals(Thread.class.getName())
                        || frame.getClassName().contains("$$Lambda"))
                .toList();
        return !fromBottom.isEmpty()
                && !isJdk(fromBottom.getFirst())
                && fromBottom.stream().skip(1).allMatch(OtherCallers::isJdk)
                && hasPlainHandlers(thread)
                && HarmlessCode.isHarmless(fromBottom.getFirst(), thread.getContextClassLoader());
    }

    /** Returns whether an uncaught exception runs none of the program's code. */
    private static boolean hasPlainHandlers(Thread thread) {
        Thread.UncaughtExceptionHandler own = thread.getUncaughtExceptionHandler();
        Thread.UncaughtExceptionHandler fallback = Thread.getDefaultUncaughtExceptionHandler();
        return own != null
                && own.getClass() == ThreadGroup.class
                && (fallback == null || fallback.getClass().getName().startsWith("dev.tutti."));
    }

    static boolean isJdk(StackTraceElement frame) {
        String module = frame.getModuleName();
        return module != null && (module.startsWith("java.") || module.startsWith("jdk."));
    }
}
