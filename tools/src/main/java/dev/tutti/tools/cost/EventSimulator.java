package dev.tutti.tools.cost;

import static dev.tutti.tools.cost.LinkQueues.later;

import java.util.Arrays;

/**
 * Simulates the ranks' rounds in order of time. A rank that starts a round posts its receives, pays the overhead for each
 * send, and then takes its messages in as they arrive. The next step starts when all of that is done.
 *
 * <p>A receive's entry in the inbox is its time of arrival, or is negative while a long message waits to be asked for.
 */
final class EventSimulator {
    private static final long LENGTH_MASK = (1L << Action.LENGTH_BITS) - 1;

    private final SimulatedRank[] ranks;
    private final long[] lengths;
    private final Network network;
    private final LinkQueues links;
    private final EventQueue events;
    private long[] arrivals = {};

    EventSimulator(int[][] actions, int[][] matches, long[] lengths, Network network) {
        this.lengths = lengths;
        this.network = network;
        ranks = new SimulatedRank[actions.length];
        Arrays.setAll(ranks, rank -> new SimulatedRank(rank, network.hostOf(rank), actions[rank], matches[rank]));
        links = new LinkQueues(network, ranks.length);
        events = new EventQueue(ranks.length);
    }

    double run() {
        for (SimulatedRank rank : ranks) {
            advance(rank, 0);
        }
        while (!events.isEmpty()) {
            SimulatedRank rank = ranks[events.removeEarliest()];
            rank.pending = 1;
            postReceives(rank);
            startSends(rank);
            resolveMessage(rank);
        }
        double last = 0;
        for (SimulatedRank rank : ranks) {
            if (rank.first < rank.actions.length) {
                throw new CannotCostException("its schedule is wrong: rank " + rank.number + " waits for ever");
            }
            last = later(last, rank.start);
        }
        return last;
    }

    /** Does the local work that comes next, and puts the round after it in the event queue. */
    private void advance(SimulatedRank rank, double now) {
        int[] actions = rank.actions;
        int place = rank.end;
        double time = now;
        for (; place < actions.length && Action.isLocal(actions[place]); place++) {
            double perByte = Action.reduces(actions[place]) ? network.reducePerByte() : network.copyPerByte();
            time += (double) lengths[Action.length(actions[place])] * perByte;
        }
        rank.first = place;
        rank.start = time;
        if (place < actions.length) {
            boolean more = true;
            while (more && Action.isReceive(actions[place])) {
                more = !Action.endsRound(actions[place++]);
            }
            events.add(rank.number, time);
        }
        rank.firstSend = place;
        rank.makeRoom(place - 1);
    }

    private void postReceives(SimulatedRank rank) {
        for (int place = rank.first; place < rank.firstSend; place++) {
            double entry = rank.peek(place);
            if (Double.isNaN(entry)) {
                rank.pending++;
            } else if (entry < 0) {
                int receive = rank.actions[place];
                SimulatedRank sender = ranks[Action.peer(receive, rank.number, ranks.length)];
                double ready = later(-1 - entry, rank.start);
                double arrival = links.carry(sender, rank, lengths[Action.length(receive)], rank.start, ready);
                rank.put(place, arrival);
                sender.sendsDone = later(sender.sendsDone, arrival);
                resolveMessage(sender);
            }
        }
    }

    private void startSends(SimulatedRank rank) {
        int place = rank.firstSend;
        double queued = rank.start + network.overhead();
        double ready = rank.start;
        rank.sendsDone = ready;
        boolean more = place == rank.first || !Action.endsRound(rank.actions[place - 1]);
        while (more) {
            int send = rank.actions[place++];
            more = !Action.endsRound(send);
            ready += network.overhead();
            SimulatedRank peer = ranks[Action.peer(send, rank.number, ranks.length)];
            int match = rank.matches[rank.sendsStarted++];
            long bytes = lengths[Action.length(send)];
            boolean eager = bytes <= network.eagerLimit();
            boolean inPeersRound = match < peer.firstSend;
            if (eager || (inPeersRound && peer.start <= ready)) {
                double arrival = links.carry(rank, peer, bytes, queued, ready);
                rank.sendsDone = later(rank.sendsDone, eager ? links.left() : arrival);
                peer.put(match, arrival);
                if (inPeersRound && peer.pending > 0) {
                    resolveMessage(peer);
                }
            } else {
                peer.put(match, -1 - ready);
                rank.pending++;
            }
        }
        rank.end = place;
    }

    /** Notes that one more of a round's messages has its time, and ends the round with the last. */
    private void resolveMessage(SimulatedRank rank) {
        if (--rank.pending > 0) {
            return;
        }
        double busy = rank.start + (rank.end - rank.firstSend) * network.overhead();
        int receives = rank.firstSend - rank.first;
        if (receives == 1) {
            busy = receive(busy, rank.take(rank.first), reducedLength(rank.actions[rank.first]));
        } else if (receives > 1) {
            busy = receiveAll(busy, rank, receives);
        }
        advance(rank, later(busy, rank.sendsDone));
    }

    /** Packs each length's number into the low bits of its arrival time, so that one sort of longs orders both. */
    private double receiveAll(double from, SimulatedRank rank, int receives) {
        if (arrivals.length < receives) {
            arrivals = new long[receives];
        }
        for (int i = 0; i < receives; i++) {
            long time = Double.doubleToRawLongBits(rank.take(rank.first + i));
            arrivals[i] = (time & ~LENGTH_MASK) | reducedLength(rank.actions[rank.first + i]);
        }
        Arrays.sort(arrivals, 0, receives);
        double busy = from;
        for (int i = 0; i < receives; i++) {
            double arrival = Double.longBitsToDouble(arrivals[i] & ~LENGTH_MASK);
            busy = receive(busy, arrival, (int) (arrivals[i] & LENGTH_MASK));
        }
        return busy;
    }

    private double receive(double busy, double arrival, int reducedLength) {
        return later(busy, arrival) + network.overhead() + (double) lengths[reducedLength] * network.reducePerByte();
    }

    private static int reducedLength(int receive) {
        return Action.reduces(receive) ? Action.length(receive) : 0;
    }
}
