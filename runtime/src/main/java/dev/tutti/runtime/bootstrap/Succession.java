package dev.tutti.runtime.bootstrap;

import dev.tutti.Rendezvous;
import dev.tutti.TuttiException;
import dev.tutti.runtime.membership.HeartbeatTimeouts;
import dev.tutti.runtime.progress.Threads;
import dev.tutti.runtime.progress.WaitTimeout;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * Replaces the rank that serves the meeting. Every rank keeps a spare server, which hears each verdict. When the server
 * is lost, all go to that of the lowest rank left, which then looks for the ranks that do not come.
 */
final class Succession {
    private static final int KNOCKS_AT_ONCE = 64;
    private static final long ROLL_CALL_MILLIS = 400;

    private final Rendezvous rendezvous;
    private final HeartbeatTimeouts silence;
    private final CoordinatorServer spare;
    private final List<InetSocketAddress> addresses;

    /** The ranks that did not answer. They may be running beyond a cut, so only a quorum may call them gone. */
    private final BitSet silent = new BitSet();

    private int serving;
    private boolean inOffice;

    private Succession(
            Rendezvous rendezvous, HeartbeatTimeouts silence, CoordinatorServer spare, List<InetSocketAddress> addresses) {
        this.rendezvous = rendezvous;
        this.silence = silence;
        this.spare = spare;
        this.addresses = addresses;
    }

    /** Opens the spare server, and learns the others'. Loopback stands for the first server's host. */
    static Succession prepare(
            Rendezvous rendezvous, HeartbeatTimeouts silence, ControlChannel wire, Function<byte[], List<byte[]>> allgather) {
        InetAddress own = ownAddress(rendezvous, wire);
        List<InetAddress> hosts = new ArrayList<>();
        boolean allByLoopback = true;
        for (byte[] address : allgather.apply(own.getAddress())) {
            hosts.add(host(address));
            allByLoopback &= hosts.getLast().isLoopbackAddress();
        }
        boolean hidden = own.isLoopbackAddress() && !allByLoopback;
        CoordinatorServer spare = CoordinatorServer.successor(
                hidden ? new InetSocketAddress(0) : new InetSocketAddress(own, 0), rendezvous);
        try {
            List<byte[]> ports = allgather.apply(ByteBuffer.allocate(Character.BYTES)
                    .putChar((char) spare.port())
                    .array());
            List<InetSocketAddress> addresses = new ArrayList<>();
            for (int rank = 0; rank < hosts.size(); rank++) {
                boolean withServer = hosts.get(rank).isLoopbackAddress() && rank != rendezvous.rank();
                addresses.add(new InetSocketAddress(
                        withServer && !own.isLoopbackAddress() ? wire.remoteAddress() : hosts.get(rank),
                        port(ports.get(rank))));
            }
            return new Succession(rendezvous, silence, spare, addresses);
        } catch (RuntimeException e) {
            spare.close();
            throw e;
        }
    }

    /**
     * On the server's own host every address leads to it, also one that other hosts have too, such as a Docker bridge's.
     * They would knock on themselves, and take this rank for dead.
     */
    private static InetAddress ownAddress(Rendezvous rendezvous, ControlChannel wire) {
        boolean unproved = wire.localAddress().equals(wire.remoteAddress())
                && !CoordinatorAddress.parse(rendezvous.address()).isExact();
        return unproved ? InetAddress.getLoopbackAddress() : wire.localAddress();
    }

    /** Returns the spare server's copy of who has gone. */
    Coordinator table() {
        return spare.table();
    }

    /**
     * Takes a seat at the next server; returns nothing if this thread is interrupted, or this rank is gone itself.
     *
     * @param afterSilence whether the last server fell silent, rather than closed its connection
     * @param dead hears of each rank that is found dead on the way
     */
    Optional<Admission> next(boolean afterSilence, IntConsumer dead) {
        if (afterSilence) {
            silent.set(serving);
        }
        while (!Thread.currentThread().isInterrupted() && !table().isGone(rendezvous.rank())) {
            List<Integer> lower = candidates().limit(KNOCKS_AT_ONCE).boxed().toList();
            Knock.at(lower, addresses::get, silence.call(), dead).forEach(silent::set);
            serving = candidates().findFirst().orElse(rendezvous.rank());
            if (serving == rendezvous.rank()) {
                takeOffice();
            }
            Optional<Admission> admission = call(dead);
            if (admission.isPresent()) {
                return admission;
            }
            Threads.pause(10);
        }
        return Optional.empty();
    }

    /** Returns the spare server if the others have come to depend on it, and else closes it. */
    Optional<CoordinatorServer> resign() {
        if (inOffice) {
            return Optional.of(spare);
        }
        spare.close();
        return Optional.empty();
    }

    private IntStream candidates() {
        return IntStream.range(0, rendezvous.rank()).filter(rank -> !silent.get(rank) && !table().isGone(rank));
    }

    private Optional<Admission> call(IntConsumer dead) {
        InetSocketAddress address = addresses.get(serving);
        String text = CoordinatorAddress.write(address.getAddress(), address.getPort());
        Rendezvous there = new Rendezvous(rendezvous.rank(), rendezvous.size(), text, rendezvous.secret());
        try {
            Duration limit = Duration.ofMillis(silence.overdue());
            WaitTimeout timeout = new WaitTimeout(rendezvous.rank(), limit, limit);
            return Optional.of(Admission.seek(there, CoordinatorAddress.parse(text), false, timeout));
        } catch (TuttiException e) {
            if (e.getCause() instanceof ProtocolException) {
                // Something else has its port now.
                dead.accept(serving);
            } else if (!(e.getCause() instanceof IOException)) {
                silent.set(serving);
            }
            return Optional.empty();
        }
    }

    private void takeOffice() {
        if (!inOffice) {
            inOffice = true;
            boolean afterSilence = !silent.isEmpty();
            spare.takeOffice(rendezvous.rank(), silence, afterSilence);
            silent.stream().forEach(spare.arbiter()::giveUp);
            spare.startHelper("tutti-status-keeper", new RankStatusSocket(spare));
            spare.startHelper("tutti-roll-call", () -> callTheRoll(afterSilence));
        }
    }

    private void callTheRoll(boolean afterSilence) {
        boolean first = true;
        for (List<Integer> absent = table().absent();
                !absent.isEmpty() && !Thread.currentThread().isInterrupted();
                absent = table().absent()) {
            List<Integer> unanswered =
                    Knock.at(absent, addresses::get, silence.call(), rank -> table().failIfAbsent(rank, Coordinator.DIED));
            if (afterSilence && first) {
                unanswered.forEach(spare.arbiter()::giveUp);
            }
            first = false;
            Threads.pause(ROLL_CALL_MILLIS);
        }
    }

    private static InetAddress host(byte[] bytes) {
        try {
            return InetAddress.getByAddress(bytes);
        } catch (UnknownHostException e) {
            throw new TuttiException("A rank's address is malformed: it has " + bytes.length + " B.", e);
        }
    }

    private static int port(byte[] bytes) {
        if (bytes.length != Character.BYTES) {
            throw new TuttiException("A rank's port is malformed: it has " + bytes.length + " B.");
        }
        return ByteBuffer.wrap(bytes).getChar();
    }
}
