package dev.tutti.launcher.remote;

import dev.tutti.launcher.UsageException;
import dev.tutti.launcher.placement.Node;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/** Which rank runs where, and so where there is room for one more. No call but {@link #awaitDead} blocks. */
final class Slots {
    /** A rank's host, and its place among the ranks there, from 0. */
    record Slot(String host, int place) {}

    private static final class Host {
        final Node node;
        final BitSet taken = new BitSet();

        /** The places of ranks that are out of the job, and whose processes have not been seen to end. */
        final BitSet silent = new BitSet();

        int firstRanks;

        /** The places below this have had a rank. */
        int used;

        Host(Node node) {
            this.node = node;
        }

        /** A host of which nothing is heard may be down, and ssh takes a minute to find out. */
        boolean isSilent() {
            return !taken.isEmpty() && taken.equals(silent);
        }

        boolean hasRoom() {
            return node.slots() > 0 && taken.cardinality() < Math.min(node.maxSlots(), Node.MOST_RANKS);
        }

        /** 0 for the slot of a rank that has ended, 1 for any other free slot, and else 1 plus the load. */
        double cost() {
            int place = taken.nextClearBit(0);
            if (place < Math.max(node.slots(), firstRanks)) {
                return place < used ? 0 : 1;
            }
            return 1 + (taken.cardinality() + 1.0) / node.slots();
        }
    }

    private final Map<String, Host> hosts = new LinkedHashMap<>();
    private final Map<Integer, Slot> running = new HashMap<>();

    /**
     * @param nodes all that the job may use; if there are none, those of the placement
     * @param placement the host of each of the first ranks
     */
    Slots(List<Node> nodes, List<String> placement) {
        for (Node node : nodes) {
            hosts.put(node.name(), new Host(node));
        }
        for (int rank = 0; rank < placement.size(); rank++) {
            String name = placement.get(rank);
            if (!hosts.containsKey(name)) {
                hosts.put(name, new Host(new Node(name, placement.size(), Node.MOST_RANKS)));
            }
            take(rank, host(name));
            host(name).firstRanks++;
        }
    }

    /** Returns whether a host has slots, and none of the first ranks. */
    synchronized boolean hasSpareHosts() {
        for (Host host : hosts.values()) {
            if (host.firstRanks == 0 && host.node.slots() > 0) {
                return true;
            }
        }
        return false;
    }

    /** Returns where a rank is that has not been {@linkplain #release released}. */
    synchronized Slot of(int rank) {
        return Objects.requireNonNull(running.get(rank));
    }

    /** Returns among how many ranks a host's memory and cores are to be divided. */
    synchronized int sharers(String name) {
        Host host = host(name);
        return Math.max(host.firstRanks > 0 ? host.firstRanks : host.node.slots(), host.taken.cardinality());
    }

    /** Finds slots for so many ranks with consecutive numbers, and returns them; or throws, and takes none. */
    synchronized List<Slot> place(int first, int count, Predicate<String> isLost) {
        List<Host> usable = hosts.values().stream()
                .filter(host -> !isLost.test(host.node.name()))
                .toList();
        List<Host> silent = usable.stream().filter(Host::isSilent).toList();
        Comparator<Host> better =
                Comparator.<Host, Boolean>comparing(silent::contains).thenComparingDouble(Host::cost);
        List<Slot> slots = new ArrayList<>();
        while (slots.size() < count) {
            Optional<Host> best = usable.stream().filter(Host::hasRoom).min(better);
            if (best.isEmpty()) {
                for (int i = 0; i < slots.size(); i++) {
                    release(first + i);
                }
                throw new UsageException("the hosts that are left have room for " + slots.size() + " more, and not "
                        + count + ". A host takes its max_slots, and at most " + Node.MOST_RANKS + " ranks.");
            }
            slots.add(take(first + slots.size(), best.get()));
        }
        return slots;
    }

    synchronized void release(int rank) {
        Slot slot = running.remove(rank);
        if (slot != null) {
            host(slot.host()).taken.clear(slot.place());
            host(slot.host()).silent.clear(slot.place());
            notifyAll();
        }
    }

    /** Notes that a rank is out of the job, though its process may still run. */
    synchronized void distrust(int rank) {
        Slot slot = running.get(rank);
        if (slot != null) {
            host(slot.host()).silent.set(slot.place());
        }
    }

    /**
     * Waits for the release of ranks that have died. The other ranks may learn of a death before the launcher learns of
     * the exit, and with it whether the host is lost. Those that take longer than this are distrusted.
     */
    synchronized void awaitDead(IntPredicate hasDied, long millis) throws InterruptedException {
        List<Integer> dead = new ArrayList<>();
        running.forEach((rank, slot) -> {
            if (hasDied.test(rank) && !host(slot.host()).silent.get(slot.place())) {
                dead.add(rank);
            }
        });
        long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
        while (dead.stream().anyMatch(running::containsKey) && end - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
        }
        dead.forEach(this::distrust);
    }

    private Slot take(int rank, Host host) {
        Slot slot = new Slot(host.node.name(), host.taken.nextClearBit(0));
        host.taken.set(slot.place());
        host.used = Math.max(host.used, slot.place() + 1);
        running.put(rank, slot);
        return slot;
    }

    private Host host(String name) {
        return Objects.requireNonNull(hosts.get(name));
    }
}
