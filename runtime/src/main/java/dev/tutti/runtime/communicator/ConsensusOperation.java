package dev.tutti.runtime.communicator;

import dev.tutti.Data;
import dev.tutti.RankFailedException;
import dev.tutti.TuttiException;
import dev.tutti.runtime.membership.Consensus;
import dev.tutti.runtime.messaging.MatchingContext;
import dev.tutti.runtime.messaging.Receive;
import dev.tutti.runtime.messaging.Send;
import dev.tutti.runtime.progress.Awaited;
import dev.tutti.runtime.progress.Failures;
import dev.tutti.runtime.progress.ProgressCallback;
import dev.tutti.runtime.progress.ProgressEngine;
import dev.tutti.runtime.progress.RankList;
import dev.tutti.runtime.progress.WaitDependency;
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
 * Runs one {@link Consensus} over a communicator's messages. The participants are its ranks in the order of the job,
 * which is the same in both groups of an intercommunicator.
 */
final class ConsensusOperation implements Consensus.Network, ProgressCallback, Awaited {
    /** Far above the layers of coll modules, and untouched by the communicator's failure. */
    private static final int LAYER = 0x7ffe;

    private final CommunicatorState communicator;
    private final ProgressEngine engine;
    private final MatchingContext matching;
    private final String call;
    private final int firstTag;
    private final Consensus consensus;

    /** Each participant's rank in the communicator. */
    private final int[] peers;

    private final List<Send> sends = new ArrayList<>();
    private final List<Numbers> receives = new ArrayList<>();
    private boolean over;
    private Consumer<long[]> onDecision = _ -> {};
    private @Nullable TuttiException failure;

    private ConsensusOperation(
            CommunicatorState communicator, String call, int ordinal, UnaryOperator<long[]> summarise) {
        this.communicator = communicator;
        this.call = call;
        engine = communicator.engine();
        matching = communicator.members().matching();
        firstTag = 2 * ordinal & Integer.MAX_VALUE;
        peers = IntStream.range(0, matching.peers())
                .boxed()
                .sorted(Comparator.comparingInt(matching::jobRank))
                .mapToInt(peer -> peer)
                .toArray();
        int self = Arrays.stream(peers)
                .boxed()
                .toList()
                .indexOf(communicator.members().rank());
        consensus = new Consensus(self, peers.length, summarise, this);
    }

    /**
     * Starts a communicator's next consensus. It goes on if its caller stops waiting, since the others need this rank.
     *
     * @param summarise takes the numbers in the order of the job, and returns equally many on all ranks
     */
    static ConsensusOperation start(
            CommunicatorState communicator, String call, int ordinal, long number, UnaryOperator<long[]> summarise) {
        ConsensusOperation operation = new ConsensusOperation(communicator, call, ordinal, summarise);
        operation.consensus.propose(number);
        operation.engine.register(operation);
        return operation;
    }

    long[] await() {
        engine.await(this);
        if (failure != null) {
            throw Failures.here(failure);
        }
        return consensus.decision();
    }

    /** Renumbers a summary that has one number for each rank. The groups of an intercommunicator number them apart. */
    long[] byPeer(long[] inJobOrder) {
        long[] numbers = new long[peers.length];
        for (int participant = 0; participant < peers.length; participant++) {
            numbers[peers[participant]] = inJobOrder[participant];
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
        return RankList.of(awaitedPeers()) + " in " + call + " on "
                + communicator.members().name();
    }

    @Override
    public void addDependencies(List<WaitDependency> dependencies) {
        awaitedPeers().forEach(peer -> dependencies.add(WaitDependency.signalFrom(matching.jobRank(peer))));
    }

    private List<Integer> awaitedPeers() {
        return IntStream.concat(
                        receives.stream()
                                .filter(receive -> !receive.ready())
                                .mapToInt(receive -> peers[receive.participant]),
                        sends.stream().filter(send -> !send.ready()).mapToInt(Send::destination))
                .distinct()
                .boxed()
                .toList();
    }

    @Override
    public boolean advance() {
        try {
            communicator.checkOpen();
            while (!consensus.isDecided() && receives.stream().allMatch(Receive::ready)) {
                deliverReceives();
            }
            sends.removeIf(Send::ready);
            over = consensus.isDecided() && sends.isEmpty();
            if (over) {
                onDecision.accept(consensus.decision());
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

    @Override
    public void send(int participant, Consensus.Phase phase, long[] numbers) {
        Data data = Data.of(numbers);
        Send send = new Send(engine);
        send.setBuffer(data, 0, data.bytes(), call.hashCode());
        sends.add(send);
        matching.send(send, peers[participant], LAYER, firstTag + phase.ordinal(), false);
    }

    @Override
    public void expect(int participant, Consensus.Phase phase, int count) {
        Numbers receive = new Numbers(participant, new long[count]);
        receives.add(receive);
        matching.receive(receive, peers[participant], LAYER, firstTag + phase.ordinal());
    }

    // The last of them makes the consensus post its next receive.
    private void deliverReceives() {
        List<Numbers> finished = List.copyOf(receives);
        receives.clear();
        for (Numbers receive : finished) {
            boolean senderGone = receive.failure() instanceof RankFailedException;
            if (!senderGone) {
                receive.throwIfFailed();
            }
            consensus.received(receive.participant, senderGone ? null : receive.numbers);
        }
    }

    private final class Numbers extends Receive {
        final int participant;
        final long[] numbers;

        Numbers(int participant, long[] numbers) {
            super(communicator.engine());
            this.participant = participant;
            this.numbers = numbers;
            setBuffer(Data.of(numbers), 0, false);
        }

        @Override
        protected @Nullable TuttiException checkEnvelope(long messageLength, long signature) {
            return signature == call.hashCode() && messageLength == data.bytes()
                    ? null
                    : new TuttiException("Rank " + communicator.members().rank() + " called " + call + ", and rank "
                            + peers[participant] + " did not. All ranks call agree and shrink in the same order.");
        }

        @Override
        public String describe() {
            return ConsensusOperation.this.describe();
        }
    }
}
