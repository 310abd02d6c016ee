package dev.tutti.launcher.job;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tutti.launcher.Libc;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/** The ranks' processes and all their descendants. */
public final class ProcessTree {
    private static final int PR_SET_CHILD_SUBREAPER = 36;
    private static final Duration SIGTERM_LIMIT = Duration.ofMillis(300);
    private static final Duration SIGKILL_LIMIT = Duration.ofSeconds(1);

    /** What a shell started before it became the launcher, such as the reader in {@code tutti run > >(tee log)}. */
    private final Set<ProcessHandle> inherited =
            Set.copyOf(ProcessHandle.current().children().toList());

    private final Thread subreaperSetup;

    /** Linking a native call is slow, so it is done while the program is compiled and checked. */
    public ProcessTree() {
        subreaperSetup = Thread.ofPlatform().daemon().name("subreaper-setup").start(ProcessTree::becomeSubreaper);
    }

    /** Waits until this process is a subreaper, which on Linux inherits the children of a rank that is killed. */
    public void awaitSubreaper() throws InterruptedException {
        subreaperSetup.join();
    }

    /** Asks every process to end, and kills those that soon have not. */
    public void kill(Collection<Process> ranks) throws InterruptedException {
        Set<ProcessHandle> members = members();
        if (members.isEmpty()) {
            return;
        }
        // Process.destroy would also close the pipes, and lose the last output.
        members.forEach(ProcessHandle::destroy);
        await(ranks, SIGTERM_LIMIT);
        // Again and again, since a process may fork until it is killed.
        Set<ProcessHandle> killed = new HashSet<>();
        members.addAll(members());
        while (!members.isEmpty()) {
            members.forEach(ProcessHandle::destroyForcibly);
            killed.addAll(members);
            members = members();
            members.removeAll(killed);
        }
        await(ranks, SIGKILL_LIMIT);
    }

    /** Kills one rank at once. Its pipes stay open, for its last output. */
    public static void killWithDescendants(Process rank) {
        var descendants = rank.descendants().toList();
        rank.toHandle().destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
    }

    private Set<ProcessHandle> members() {
        ProcessHandle launcher = ProcessHandle.current();
        Set<ProcessHandle> members = new HashSet<>(launcher.descendants().toList());
        for (ProcessHandle unrelated : inherited) {
            members.remove(unrelated);
            unrelated.descendants().forEach(members::remove);
        }
        return members;
    }

    private static void await(Collection<Process> ranks, Duration limit) throws InterruptedException {
        long deadline = System.nanoTime() + limit.toNanos();
        for (Process rank : ranks) {
            rank.waitFor(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        }
    }

    private static void becomeSubreaper() {
        if (!System.getProperty("os.name").equals("Linux")) {
            return;
        }
        try {
            var _ = (int) Libc.function(
                            "prctl",
                            FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_LONG),
                            Linker.Option.firstVariadicArg(1))
                    .invokeExact(PR_SET_CHILD_SUBREAPER, 1L);
        } catch (Throwable e) {
            LoggerFactory.getLogger(ProcessTree.class).warn("Processes that a killed rank started may outlive it.", e);
        }
    }
}
