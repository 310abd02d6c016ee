package dev.tutti.runtime.bootstrap;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;

/** Asks whether ranks still exist. A kernel accepts a connection for a paused process, and refuses one for a dead one. */
final class Knock {
    private final Set<Integer> unanswered;
    private final IntConsumer dead;

    /** A process that dies resets the knock that its kernel has just accepted. Only a second one is refused. */
    private final Queue<Integer> toRepeat = new ArrayDeque<>();

    private final Set<Integer> repeated = new HashSet<>();
    private int pending;

    private Knock(List<Integer> ranks, IntConsumer dead) {
        unanswered = new HashSet<>(ranks);
        this.dead = dead;
    }

    /** Tries all at once, tells of each dead rank at once, and returns those whose hosts did not answer in time. */
    static List<Integer> at(
            List<Integer> ranks, IntFunction<InetSocketAddress> addresses, long millis, IntConsumer dead) {
        Knock knock = new Knock(ranks, dead);
        try (Selector selector = Selector.open()) {
            try {
                for (int rank : ranks) {
                    knock.begin(rank, addresses.apply(rank), selector);
                }
                knock.await(selector, addresses, millis);
            } finally {
                for (SelectionKey key : selector.keys()) {
                    key.channel().close();
                }
            }
        } catch (IOException _) {
            // This process is out of descriptors, which says nothing about the others.
            return List.of();
        }
        return List.copyOf(knock.unanswered);
    }

    private void begin(int rank, InetSocketAddress address, Selector selector) throws IOException {
        SocketChannel channel = SocketChannel.open();
        SelectionKey key = channel.configureBlocking(false).register(selector, SelectionKey.OP_CONNECT, rank);
        pending++;
        try {
            if (channel.connect(address)) {
                finish(key);
            }
        } catch (IOException e) {
            failed(key, e);
        }
    }

    private void await(Selector selector, IntFunction<InetSocketAddress> addresses, long millis) throws IOException {
        long end = System.nanoTime() / 1_000_000 + millis;
        for (long rest = millis; rest > 0; rest = end - System.nanoTime() / 1_000_000) {
            for (Integer rank = toRepeat.poll(); rank != null; rank = toRepeat.poll()) {
                begin(rank, addresses.apply(rank), selector);
            }
            if (pending == 0 || Thread.currentThread().isInterrupted()) {
                return;
            }
            selector.select(this::finish, rest);
        }
        selector.selectNow(this::finish);
    }

    private void finish(SelectionKey key) {
        try (SocketChannel channel = (SocketChannel) key.channel()) {
            channel.finishConnect();
            pending--;
            unanswered.remove((Integer) key.attachment());
        } catch (IOException e) {
            failed(key, e);
        }
    }

    // No route is a NoRouteToHostException, and the kernel's own timeout comes long after ours.
    private void failed(SelectionKey key, IOException cause) {
        pending--;
        key.cancel();
        Integer rank = (Integer) key.attachment();
        if (cause instanceof ConnectException) {
            unanswered.remove(rank);
            dead.accept(rank);
        } else if (repeated.add(rank)) {
            toRepeat.add(rank);
        }
    }
}
