package dev.tutti.launcher.signals;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.tutti.launcher.Libc;
import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.LoggerFactory;

/** Sends signals to the ranks of this host. */
public final class LocalRanks {
    private final List<Process> ranks = new ArrayList<>();

    /** Starts a rank, which SIGUSR1 and SIGUSR2 cannot kill. */
    public synchronized Process start(UserSignals.Starter starter) throws IOException {
        Process rank = UserSignals.ignoredIn(starter);
        ranks.removeIf(earlier -> !earlier.isAlive());
        ranks.add(rank);
        return rank;
    }

    /** Sends a signal, such as {@code USR1}, to each rank. {@code TERM} also goes to what they have started. */
    public synchronized void signal(String name) {
        // The methods of Process would also close the pipes, and lose the last output.
        List<ProcessHandle> live =
                ranks.stream().filter(Process::isAlive).map(Process::toHandle).toList();
        if (live.isEmpty()) {
            return;
        }
        switch (name) {
            case "TERM" -> withDescendants(live).forEach(ProcessHandle::destroy);
            case "KILL" -> live.forEach(ProcessHandle::destroyForcibly);
            default -> send(name, live);
        }
    }

    /** Asking each rank for its descendants would read the whole table of processes each time. */
    private static List<ProcessHandle> withDescendants(List<ProcessHandle> ranks) {
        Set<ProcessHandle> roots = new HashSet<>(ranks);
        List<ProcessHandle> all = new ArrayList<>(ranks);
        for (ProcessHandle process : ProcessHandle.current().descendants().toList()) {
            Optional<ProcessHandle> ancestor = process.parent();
            while (ancestor.isPresent() && !roots.contains(ancestor.get())) {
                ancestor = ancestor.get().parent();
            }
            if (ancestor.isPresent()) {
                all.add(process);
            }
        }
        return all;
    }

    private static void send(String name, List<ProcessHandle> processes) {
        try {
            int number = SignalHandler.number(name);
            MethodHandle kill = Libc.function("kill", FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT));
            for (ProcessHandle process : processes) {
                if (process.isAlive()) {
                    var _ = (int) kill.invokeExact((int) process.pid(), number);
                }
            }
        } catch (Throwable e) {
            LoggerFactory.getLogger(LocalRanks.class).warn("Cannot send SIG{} to the ranks.", name, e);
        }
    }
}
