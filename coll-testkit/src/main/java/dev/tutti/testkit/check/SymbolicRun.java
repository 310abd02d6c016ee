package dev.tutti.testkit.check;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Side;
import dev.tutti.coll.Step;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs all ranks' schedules with nothing buffered: a send ends only when its receive has started. */
final class SymbolicRun {
    private final List<RankProcess> processes = new ArrayList<>();
    private final ArrayDeque<RankProcess> ready = new ArrayDeque<>();

    SymbolicRun(Algorithm algorithm, List<SymbolicRank> ranks) {
        for (SymbolicRank rank : ranks) {
            rank.runNamingRank(() -> processes.add(new RankProcess(
                    rank, Schedule.of(algorithm, rank.shape).unrolled().iterator())));
        }
    }

    void run() {
        ready.addAll(processes);
        while (!ready.isEmpty()) {
            RankProcess process = ready.removeFirst();
            process.rank.runNamingRank(process::advance);
        }
        for (RankProcess process : processes) {
            if (process.pending > 0) {
                process.rank.runNamingRank(() -> {
                    throw new WrongScheduleException("deadlock: it waits for ever in " + process.round);
                });
            }
        }
    }

    /** Refuses a round in which the result would depend on the order of arrival. */
    private static void checkApart(List<Step.Receive> receives) {
        if (receives.size() < 2) {
            return;
        }
        SymbolicMemory written = new SymbolicMemory();
        for (Step.Receive receive : receives) {
            checkUnwritten(written, receive.target());
            written.write(
                    receive.target(),
                    List.of(new SymbolicBytes(Term.of(0), 0, receive.target().length())));
        }
        for (Step.Receive receive : receives) {
            if (receive instanceof Step.Receive.Reducing reducing
                    && !reducing.own().equals(reducing.target())) {
                checkUnwritten(written, reducing.own());
            }
        }
    }

    private static void checkUnwritten(SymbolicMemory written, Region region) {
        if (!written.isUnwritten(region)) {
            throw new WrongScheduleException("two receives of one round race for " + region);
        }
    }

    private record Message(List<SymbolicBytes> contents, long length, BitSet knownArrivals) {}

    /** The sends and receives from one rank to another that have started and not yet met. */
    private static final class MessageQueues {
        final ArrayDeque<Message> sends = new ArrayDeque<>(1);
        final ArrayDeque<Step.Receive> receives = new ArrayDeque<>(1);
    }

    private final class RankProcess {
        final SymbolicRank rank;
        final Iterator<Step> steps;
        final Map<Integer, MessageQueues> incoming = new HashMap<>();
        Step.@Nullable Round round;
        int pending;

        RankProcess(SymbolicRank rank, Iterator<Step> steps) {
            this.rank = rank;
            this.steps = steps;
        }

        void advance() {
            SymbolicMemory memory = rank.memory;
            while (steps.hasNext()) {
                switch (steps.next()) {
                    case Step.Copy copy -> memory.write(copy.target(), memory.read(copy.source()));
                    case Step.Reduce reduce ->
                        combine(memory.read(reduce.left()), memory.read(reduce.right()), reduce.target());
                    case Step.Pipeline _ -> throw new IllegalStateException("a pipeline was not unrolled");
                    case Step.Round next -> {
                        start(next);
                        return;
                    }
                }
            }
        }

        private void start(Step.Round next) {
            checkApart(next.receives());
            round = next;
            pending = next.sends().size() + next.receives().size() + 1;
            BitSet knownArrivals =
                    rank.shape.kind() == Kind.BARRIER ? (BitSet) rank.knownArrivals.clone() : rank.knownArrivals;
            for (Step.Send send : next.sends()) {
                RankProcess receiver = processes.get(rank.numberOf(send.peer()));
                receiver.queuesFrom(this)
                        .sends
                        .add(new Message(
                                rank.memory.read(send.source()), send.source().length(), knownArrivals));
                receiver.match(this);
            }
            for (Step.Receive receive : next.receives()) {
                RankProcess sender = processes.get(rank.numberOf(receive.peer()));
                queuesFrom(sender).receives.add(receive);
                match(sender);
            }
            endOne();
        }

        private MessageQueues queuesFrom(RankProcess sender) {
            return incoming.computeIfAbsent(sender.rank.number, _ -> new MessageQueues());
        }

        private void match(RankProcess sender) {
            MessageQueues queues = queuesFrom(sender);
            if (queues.sends.isEmpty() || queues.receives.isEmpty()) {
                return;
            }
            Message message = queues.sends.removeFirst();
            Step.Receive receive = queues.receives.removeFirst();
            if (queues.sends.isEmpty() && queues.receives.isEmpty()) {
                incoming.remove(sender.rank.number);
            }
            if (message.length != receive.target().length()) {
                throw new WrongScheduleException(
                        "rank " + sender.rank.number + " sends " + message.length + " bytes where rank " + rank.number
                                + " expects " + receive.target().length());
            }
            deliver(message, receive);
            sender.endOne();
            endOne();
        }

        private void deliver(Message message, Step.Receive receive) {
            rank.knownArrivals.or(message.knownArrivals);
            if (!(receive instanceof Step.Receive.Reducing reducing)) {
                rank.memory.write(receive.target(), message.contents);
            } else if (reducing.incoming() == Side.LEFT) {
                combine(message.contents, rank.memory.read(reducing.own()), receive.target());
            } else {
                combine(rank.memory.read(reducing.own()), message.contents, receive.target());
            }
        }

        private void combine(List<SymbolicBytes> left, List<SymbolicBytes> right, Region target) {
            rank.memory.write(target, SymbolicBytes.combine(left, right, rank.shape.unit()));
        }

        private void endOne() {
            if (--pending == 0) {
                ready.add(this);
            }
        }
    }
}
