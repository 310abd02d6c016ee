package dev.tutti.runtime.bootstrap.connection;

import dev.tutti.runtime.progress.Threads;
import dev.tutti.runtime.progress.WaitTimeout;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The coordinators in this process that go on serving after their own rank has left, and so hold their ports. */
public final class Lingering {
    private static final long CHECK_MILLIS = 250;
    private static final Map<Thread, Integer> PORTS = new ConcurrentHashMap<>();

    private Lingering() {}

    /** Runs {@code serve}, which ends with the port closed, in a daemon thread. */
    public static void start(int port, Runnable serve) {
        Thread thread = Thread.ofPlatform()
                .daemon()
                .name("tutti-coordinator-linger")
                .unstarted(() -> {
                    try {
                        serve.run();
                    } finally {
                        PORTS.remove(Thread.currentThread());
                    }
                });
        PORTS.put(thread, port);
        thread.start();
    }

    /** Waits until no earlier job holds an address. */
    public static void awaitEnd(CoordinatorAddress address, WaitTimeout timeout) {
        for (Map.Entry<Thread, Integer> held : PORTS.entrySet()) {
            if (held.getValue() == portOf(address)) {
                WaitTimeout.Wait wait =
                        timeout.begin(() -> "the other ranks to close the last job at " + address.text());
                while (held.getKey().isAlive()) {
                    Threads.join(held.getKey(), CHECK_MILLIS);
                    wait.check();
                }
            }
        }
    }

    private static int portOf(CoordinatorAddress address) {
        try {
            CoordinatorAddress socket = address.isFile() ? new RendezvousFile(address.text()).read() : address;
            return socket.names().getFirst().getPort();
        } catch (IOException _) {
            return 0;
        }
    }
}
