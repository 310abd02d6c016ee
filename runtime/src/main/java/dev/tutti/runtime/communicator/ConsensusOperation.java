package dev.tutti.runtime.communicator;

import dev.tutti.Data;
import dev.tutti.RankFailedException;
import dev.tutti.TuttiException;
import dev.tutti.runtime.messaging.MatchingContext;
import dev.tutti.runtime.messaging.Receive;
import dev.tutti.runtime.messaging.Send;
import dev.tutti.runtime.progress.Awaited;
import dev.tutti.runtime.progress.Failures;
import dev.tutti.runtime.progress.ProgressCallback;
import dev.tutti.runtime.progress.ProgressEngine;
import dev.tutti.runtime.progress.RankList;
import dev.tutti.runtime.registry.CommunicatorState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Gives all ranks of a communicator the same summary of one number from each, whichever ranks die meanwhile.
 *
 * <ol>
 *   <li>Each rank sends its number to all, and makes a summary once it has each one's number or news of its death.
 *   <li>The ranks take turns, in the order of the job. Each sends its summary to all, which replace their own with it.
 * </ol>
 *
 * From the turn of the first rank that survives, all hold the same summary, and it counts every survivor's number. This
 * rests on the meeting never calling a rank gone that goes on. A rank that has finished owes the others nothing, so it
 * may close the communicator or leave. The price is 2p(p - 1) messages, in p + 1 steps.
 */
final class ConsensusOperation implements ProgressCallback, Awaited {
    /** The number of a rank that has given none. */
    static final long ABSENT = -1;

    /** Far above the layers of coll modules, and untouched by the communicator's failure. */
    private static final int LAYER = 0x7ffe;

    private static final int GATHERING = -1;

    private final CommunicatorState communicator;
    private final ProgressEngine engine;
    private final MatchingContext matching;
    private final String call;
    private final int numberTag;
    private final int summaryTag;
    private final UnaryOperator<long[]> summarise;
    private final int[] turns;
    private final List<Send> sends = new ArrayList<>();
    private final List<Numbers> receives = new ArrayList<>();
    private long[] summary;
    private int turn = GATHERING;
    private boolean over;
    private Consumer<long[]> onDecision = _ -> {};
    private @Nullable TuttiException failure;

    private ConsensusOperation(CommunicatorState communicator, String call, int ordinal, UnaryOperator<long[]> summarise) {
        this.communicator = communicator;
        this.call = call;
        this.summarise = summarise;
        engine = communicator.engine();
        matching = communicator.members().matching();
        numberTag = 2 * ordinal & Integer.MAX_VALUE;
        summaryTag = numberTag + 1;
        turns = IntStream.range(0, matching.peers())
                .boxed()
                .sorted(Comparator.comparingInt(matching::jobRank))
                .mapToInt(peer -> peer)
                .toArray();
        summary = new long[turns.length];
        Arrays.fill(summary, ABSENT);
    }

    /**
     * Starts a communicator's next consensus. It goes on if its caller stops waiting, since the others need this rank.
     *
     * @param summarise takes the numbers in the order of the job, and returns equally many on all ranks
     */
    static ConsensusOperation start(
            CommunicatorState communicator, String call, int ordinal, long number, UnaryOperator<long[]> summarise) {
        ConsensusOperation consensus = new ConsensusOperation(communicator, call, ordinal, summarise);
        consensus.summary[communicator.members().rank()] = number;
        consensus.others().forEach(peer -> consensus.receive(peer, consensus.numberTag, 1));
        consensus.sendToAll(new long[] {number}, consensus.numberTag);
        consensus.engine.register(consensus);
        return consensus;
    }

    long[] await() {
        engine.await(this);
        if (failure != null) {
            throw Failures.here(failure);
        }
        return summary;
    }

    /** Renumbers a summary that has one number for each rank. The groups of an intercommunicator number them apart. */
    long[] byPeer(long[] inJobOrder) {
        long[] numbers = new long[turns.length];
        for (int place = 0; place < turns.length; place++) {
            numbers[turns[place]] = inJobOrder[place];
        }
        return numbers;
    }

    /** Has the outcome used after its caller has stopped waiting. */
    void whenDecided(Consumer<long[]> action) {
        onDecision = action;
    }

    @Override
    public boolean ready() {
        return over;
    }

    @Override
    public String describe() {
        List<Integer> peers = IntStream.concat(
                        receives.stream().filter(receive -> !receive.ready()).mapToInt(receive -> receive.peer),
                        sends.stream().filter(send -> !send.ready()).mapToInt(Send::destination))
                .distinct()
                .boxed()
                .toList();
        return RankList.of(peers) + " in " + call + " on " + communicator.members().name();
    }

    @Override
    public boolean advance() {
        try {
            communicator.checkOpen();
            while (turn < turns.length && receives.stream().allMatch(Receive::ready)) {
                endStep();
                beginStep();
            }
            sends.removeIf(Send::ready);
            over = turn == turns.length && sends.isEmpty();
            if (over) {
                onDecision.accept(summary);
            }
        } catch (TuttiException e) {
            receives.forEach(receive -> receive.abort(e));
            sends.forEach(send -> send.abort(e));
            failure = e;
            over = true;
        }
        if (over) {
            engine.noteEvent();
        }
        return !over;
    }

    private void endStep() {
        for (Numbers receive : receives) {
            if (receive.failure() instanceof RankFailedException) {
                continue;
            }
            receive.throwIfFailed();
            if (turn == GATHERING) {
                summary[receive.peer] = receive.numbers[0];
            } else {
                summary = receive.numbers;
            }
        }
        receives.clear();
        if (turn++ == GATHERING) {
            long[] byPeer = summary;
            summary = summarise.apply(
                    Arrays.stream(turns).mapToLong(peer -> byPeer[peer]).toArray());
        }
    }

    private void beginStep() {
        if (turn < turns.length && turns[turn] == communicator.members().rank()) {
            sendToAll(summary, summaryTag);
        } else if (turn < turns.length) {
            receive(turns[turn], summaryTag, summary.length);
        }
    }

    private IntStream others() {
        return Arrays.stream(turns).filter(peer -> peer != communicator.members().rank());
    }

    private void receive(int peer, int tag, int count) {
        Numbers receive = new Numbers(peer, new long[count]);
        receives.add(receive);
        matching.receive(receive, peer, LAYER, tag);
    }

    private void sendToAll(long[] numbers, int tag) {
        Data data = Data.of(numbers);
        others().forEach(peer -> {
            Send send = new Send(engine);
            send.setBuffer(data, 0, data.bytes(), call.hashCode());
            sends.add(send);
            matching.send(send, peer, LAYER, tag, false);
        });
    }

    private final class Numbers extends Receive {
        final int peer;
        final long[] numbers;

        Numbers(int peer, long[] numbers) {
            super(communicator.engine());
            this.peer = peer;
            this.numbers = numbers;
            setBuffer(Data.of(numbers), 0, false);
        }

        @Override
        protected @Nullable TuttiException checkEnvelope(long messageLength, long signature) {
            return signature == call.hashCode() && messageLength == data.bytes()
                    ? null
                    : new TuttiException("Rank " + communicator.members().rank() + " called " + call + ", and rank " + peer
                            + " did not. All ranks call agree and shrink in the same order.");
        }

        @Override
        public String describe() {
            return ConsensusOperation.this.describe();
        }
    }
}
