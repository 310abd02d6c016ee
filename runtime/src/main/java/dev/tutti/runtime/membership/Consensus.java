package dev.tutti.runtime.membership;

import dev.tutti.runtime.membership.ConsensusMessage.Step;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Gives the participants of a group one {@link Tally} that counts every survivor, whichever die meanwhile. It is behind
 * {@code agree} and {@code shrink}. Proposals go up a tree and the result comes down; then acknowledgements go up, and
 * the commit comes down. That is 4(p - 1) messages in at most 4⌈log₂ p⌉ steps, and no step depends on time.
 *
 * <p>Each aligned block of 2, 4, 8 ... participants is led by its lowest survivor, which is the parent of the upper
 * half's leader. Without deaths that is the binomial tree. A death changes at most ⌈log₂ p⌉ edges, and only those
 * repeat their messages, so any number of deaths costs O(p log p).
 *
 * <pre>
 *     0              and once 0 and 4 are gone:      1
 *   / | \                                           / \
 *  1  2  4                                         2   5
 *     |  | \                                       |   |
 *     3  5  6                                      3   6
 * </pre>
 *
 * <ul>
 *   <li>Survivors never hold two results. A root makes one only from proposals, and a participant that holds one
 *       proposes no more, but passes it to its new parent in its acknowledgement.
 *   <li>Nobody decides until all survivors hold the result. So one that has decided may leave or die, and the others
 *       still decide the same. While it stays, it owes them only {@link ConsensusMessage#answerOnceDecided}.
 * </ul>
 *
 * This rests on the {@link FailureDetector} never calling a rank gone that goes on.
 */
public final class Consensus {
    /** Participants are numbered from 0, alike on all of them. */
    public interface Network {
        /** Messages to one participant arrive in order, but may be lost if either end goes. */
        void send(int participant, ConsensusMessage message);

        /** Once this is true it stays so, and nothing more is received from that participant. */
        boolean isGone(int participant);
    }

    private static final int NOBODY = -1;

    private final int self;
    private final int size;
    private final int ordinal;
    private final Tally own;
    private final Network network;

    // A participant that has heard of a death sooner may write before it is a child here, so these are kept for all.
    private final Map<Integer, Tally> proposals = new HashMap<>();
    private final BitSet acknowledged = new BitSet();

    /** Those that have been sent the result, and those that have sent it and so wait for the commit. */
    private final BitSet prepared = new BitSet();

    private final BitSet awaitingCommit = new BitSet();

    /** The lowest first. */
    private final List<Integer> children = new ArrayList<>();

    private int parent = NOBODY;
    private int proposedTo = NOBODY;
    private int acknowledgedTo = NOBODY;
    private @Nullable Tally result;
    private boolean decided;

    Consensus(int self, int size, int ordinal, Tally own, Network network) {
        this.self = self;
        this.size = size;
        this.ordinal = ordinal;
        this.own = own;
        this.network = network;
    }

    /** Returns the result once it is final. By then this participant knows that all whom it does not count are gone. */
    public Optional<Tally> decision() {
        return decided ? Optional.ofNullable(result) : Optional.empty();
    }

    /** Returns the participants from which it needs a message next. */
    public List<Integer> awaited() {
        List<Integer> silent = new ArrayList<>();
        for (int child : children) {
            if (result == null ? !proposals.containsKey(child) : !acknowledged.get(child)) {
                silent.add(child);
            }
        }
        return silent.isEmpty() && parent != NOBODY ? List.of(parent) : silent;
    }

    /** Takes a message. Call {@link #advance} next. */
    void receive(int sender, ConsensusMessage message) {
        if (message.step() == Step.PROPOSE) {
            proposals.put(sender, message.tally());
        } else if (message.step() != Step.COMMIT) {
            result = result == null ? message.tally() : result;
            awaitingCommit.set(sender);
            if (message.step() == Step.ACK) {
                acknowledged.set(sender);
            }
        } else if (result != null) {
            awaitingCommit.clear(sender);
            commit();
        }
    }

    /** Sends what is due, and returns whether it has decided. Call it at the start, and whenever a participant goes. */
    boolean advance() {
        if (!decided) {
            findNeighbours();
            if (result == null && proposals.keySet().containsAll(children)) {
                propose();
            }
            if (result != null && areUncountedGone(result)) {
                spread(result);
            }
        }
        return decided;
    }

    private void propose() {
        if (parent != NOBODY && parent == proposedTo) {
            return;
        }
        Tally subtree = own;
        for (int child : children) {
            subtree = subtree.plus(Objects.requireNonNull(proposals.get(child)));
        }
        if (parent == NOBODY) {
            result = subtree;
        } else {
            proposedTo = parent;
            send(parent, Step.PROPOSE, subtree);
        }
    }

    private void spread(Tally held) {
        boolean allHoldIt = true;
        for (int child : children) {
            allHoldIt &= acknowledged.get(child);
            if (!acknowledged.get(child) && !prepared.get(child)) {
                prepared.set(child);
                send(child, Step.PREPARE, held);
            }
        }
        if (allHoldIt && parent == NOBODY) {
            commit();
        } else if (allHoldIt && parent != acknowledgedTo) {
            acknowledgedTo = parent;
            send(parent, Step.ACK, held);
        }
    }

    private void commit() {
        decided = true;
        // The highest first, which has the deepest subtree.
        for (int other = awaitingCommit.length() - 1; other >= 0; other = awaitingCommit.previousSetBit(other - 1)) {
            network.send(other, ConsensusMessage.commit(ordinal));
        }
    }

    /** Waiting for this keeps the result from a rank that was put out before it took part, and may still be running. */
    private boolean areUncountedGone(Tally held) {
        for (int other = held.nextUncounted(0); other < size; other = held.nextUncounted(other + 1)) {
            if (!network.isGone(other)) {
                return false;
            }
        }
        return true;
    }

    private void findNeighbours() {
        children.clear();
        parent = NOBODY;
        for (int half = 1; half < size && parent == NOBODY; half *= 2) {
            int otherHalf = (self & -half) ^ half;
            int leader = lowestSurvivor(otherHalf, Math.min(otherHalf + half, size));
            if (otherHalf < self) {
                parent = leader;
            } else if (leader != NOBODY) {
                children.add(leader);
            }
        }
    }

    private int lowestSurvivor(int from, int to) {
        for (int other = from; other < to; other++) {
            if (!network.isGone(other)) {
                return other;
            }
        }
        return NOBODY;
    }

    private void send(int participant, Step step, Tally tally) {
        network.send(participant, new ConsensusMessage(ordinal, step, tally));
    }
}
