package dev.tutti.runtime.bootstrap;

import dev.tutti.JobStatus;
import dev.tutti.Rendezvous;
import dev.tutti.TuttiException;
import dev.tutti.runtime.membership.HeartbeatTimeouts;
import dev.tutti.runtime.membership.Uptime;
import dev.tutti.runtime.progress.Threads;
import dev.tutti.transport.Secret;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;

/**
 * Serves the meeting of a job of processes, in the launcher or in rank 0. Each rank stays connected for as long as it
 * is in the job, which is how the others learn of its death even if they never talked to it.
 */
public final class CoordinatorServer implements AutoCloseable {
    /** How many connections may be unproven, beyond one for each rank. Past it, the oldest is dropped. */
    private static final int SPARE_CONNECTIONS = 64;

    private final ServerSocket listener;
    private final String secret;
    private final Coordinator table;
    private final Arbiter arbiter;
    private final Thread acceptor;
    private final List<Thread> helpers = new CopyOnWriteArrayList<>();
    private String address = "";

    /** Touched by the acceptor, and after its end by {@link #close}. */
    private final List<RankConnection> guests = new ArrayList<>();

    CoordinatorServer(InetSocketAddress address, int size, String secret) {
        this(address, new Coordinator(size, false), secret);
    }

    private CoordinatorServer(InetSocketAddress address, Coordinator table, String secret) {
        this.secret = secret;
        this.table = table;
        arbiter = new Arbiter(table);
        try {
            listener = new ServerSocket(address.getPort(), table.size() + SPARE_CONNECTIONS, address.getAddress());
        } catch (IOException e) {
            throw new TuttiException(
                    "Cannot serve the rendezvous at " + address + ": " + e.getMessage()
                            + ". Give an address of rank 0's host, and a free port.",
                    e);
        }
        acceptor = Thread.ofPlatform().daemon().name("tutti-rendezvous").start(this::accept);
        if (!table.isSuccessor()) {
            startHelper("tutti-arbiter", this::keepTime);
        }
    }

    /** Makes a server that stands by until it {@linkplain #takeOffice takes office}. */
    static CoordinatorServer successor(InetSocketAddress address, Rendezvous job) {
        return new CoordinatorServer(address, new Coordinator(job.size(), true), job.secret());
    }

    /** Serves a job on this host, on loopback and with a new secret. */
    public static CoordinatorServer local(int size) {
        return onFreePort(size, true, Secret.generate());
    }

    /** Serves on loopback if all ranks are on this host, and otherwise on every interface. */
    public static CoordinatorServer onFreePort(int size, boolean oneHost, String secret) {
        return new CoordinatorServer(
                oneHost ? new InetSocketAddress(InetAddress.getLoopbackAddress(), 0) : new InetSocketAddress(0),
                size,
                secret);
    }

    /** Returns where ranks find it. */
    public synchronized String address() {
        if (address.isEmpty()) {
            try {
                address = CoordinatorAddress.of(listener.getInetAddress(), listener.getLocalPort());
            } catch (IOException e) {
                throw new TuttiException("Cannot serve the rendezvous: " + e.getMessage() + ".", e);
            }
        }
        return address;
    }

    CoordinatorAddress fromThisHost() {
        InetAddress bound = listener.getInetAddress();
        return CoordinatorAddress.parse(CoordinatorAddress.write(
                bound.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : bound, listener.getLocalPort()));
    }

    /** Returns the variables that make a process this job's rank. */
    public Map<String, String> environment(int rank) {
        return Map.of(
                Environment.RANK,
                Integer.toString(rank),
                Environment.SIZE,
                Integer.toString(table.size()),
                Environment.ADDRESS,
                address(),
                Environment.SECRET,
                secret,
                Environment.SERVED,
                "true");
    }

    /** Notes that a rank's process has ended, so that no rank waits for it to join; "Rank 3" precedes {@code how}. */
    public void exited(int rank, String how) {
        // A seated rank's own connection tells more: its goodbye may not have been read yet.
        table.failIfAbsent(rank, how);
    }

    /** As {@link #exited}, for a program that has failed. It counts as dead even if it has closed its job. */
    public void failed(int rank, String how) {
        table.failIfLeft(rank, how);
        exited(rank, how);
    }

    /** Reports each rank that is put out of the job, and how. Its process may be stopped, and never end. */
    public void onExpulsion(BiConsumer<Integer, String> listener) {
        table.onExpulsion(listener::accept);
    }

    /** Returns the ranks that have left or been lost, in that order. */
    public List<Integer> departures() {
        return table.departures();
    }

    /** Asks the ranks what they are doing. Any thread may call this; a rank has 1.5 s to answer. */
    public JobStatus status() {
        return table.monitor().status();
    }

    int port() {
        return listener.getLocalPort();
    }

    Coordinator table() {
        return table;
    }

    Arbiter arbiter() {
        return arbiter;
    }

    void takeOffice(int rank, HeartbeatTimeouts silence, boolean afterSilence) {
        arbiter.takeOffice(rank, silence, afterSilence);
        startHelper("tutti-arbiter", this::keepTime);
    }

    /** Starts a thread that {@link #close} interrupts and waits for. */
    void startHelper(String name, Runnable work) {
        helpers.add(Thread.ofPlatform().daemon().name(name).start(work));
    }

    /**
     * Closes once all ranks have gone. If that takes long, it goes on in a thread, which spares the others the search
     * for a successor. That must not keep the JVM alive: mpirun and srun learn that a rank has thrown only from its exit.
     */
    void closeWhenEmpty(long waitMillis, boolean linger) {
        if (awaitEmpty(waitMillis) || !linger) {
            close();
        } else {
            Thread.ofPlatform().daemon().name("tutti-rendezvous-linger").start(() -> {
                closeWhenEmpty(Integer.MAX_VALUE * 1000L, false);
            });
        }
    }

    @Override
    public synchronized void close() {
        table.close();
        for (Thread helper : helpers) {
            helper.interrupt();
        }
        for (Thread helper : helpers) {
            Threads.join(helper);
        }
        try {
            listener.close();
        } catch (IOException _) {
            // The socket is released either way.
        }
        Threads.join(acceptor);
        for (RankConnection guest : guests) {
            guest.dismiss();
        }
        guests.clear();
        table.closeMonitorIfEmpty();
    }

    private boolean awaitEmpty(long millis) {
        try {
            return table.awaitEmpty(millis);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private void keepTime() {
        Uptime uptime = new Uptime();
        while (!Thread.currentThread().isInterrupted()) {
            HeartbeatTimeouts silence = arbiter.silence();
            Threads.pause(silence.tick());
            try {
                arbiter.tick(uptime.lap(silence));
            } catch (OutOfMemoryError _) {
                // The guests' threads cannot read heartbeats either, which is no silence of their ranks.
                arbiter.forgiveSilence();
            }
        }
    }

    private void accept() {
        Secret key = new Secret(secret);
        while (!listener.isClosed()) {
            try {
                guests.add(new RankConnection(new ControlChannel(listener.accept(), table.size()), table, arbiter, key));
                guests.removeIf(RankConnection::hasGone);
                if (guests.size() > table.size() + SPARE_CONNECTIONS) {
                    guests.stream().filter(RankConnection::isStranger).findFirst().ifPresent(RankConnection::dismiss);
                }
            } catch (IOException | OutOfMemoryError e) {
                // Closed, or out of descriptors or memory for now.
                if (!listener.isClosed()) {
                    Threads.pause(10);
                }
            }
        }
    }
}
