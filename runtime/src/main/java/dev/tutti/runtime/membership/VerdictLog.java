package dev.tutti.runtime.membership;

import dev.tutti.runtime.membership.ControlMessage.Kind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The verdicts that a rank or a coordinator knows, in the order that it learnt them. A rank has one entry, or two if it
 * was expelled: the second confirms that it can be part of no quorum any more.
 */
final class VerdictLog {
    private final List<Verdict> entries = new ArrayList<>();
    private final @Nullable Verdict[] byRank;
    private final BitSet gone;
    private final BitSet unconfirmed;

    VerdictLog(int size) {
        byRank = new Verdict[size];
        gone = new BitSet(size);
        unconfirmed = new BitSet(size);
    }

    /** Adds a verdict, unless it says nothing new. */
    void add(Verdict verdict) {
        int rank = verdict.rank();
        if (byRank[rank] == null) {
            entries.add(verdict);
            byRank[rank] = verdict;
            gone.set(rank);
            unconfirmed.set(rank, verdict.kind() == Kind.EXPELLED);
        } else if (verdict.kind() != Kind.EXPELLED) {
            confirm(rank);
        }
    }

    /** Confirms a rank's expulsion, if it has one that is not confirmed. */
    void confirm(int rank) {
        Verdict expulsion = byRank[rank];
        if (expulsion != null && unconfirmed.get(rank)) {
            entries.add(Verdict.failed(rank, expulsion.cause(), expulsion.how()));
            unconfirmed.clear(rank);
        }
    }

    /** Changes what {@link #of} returns for a rank that is gone. */
    void amend(Verdict verdict) {
        byRank[verdict.rank()] = verdict;
    }

    @Nullable
    Verdict of(int rank) {
        return byRank[rank];
    }

    boolean isGone(int rank) {
        return byRank[rank] != null;
    }

    // The log's own collections, which callers only read.

    List<Verdict> entries() {
        return entries;
    }

    BitSet gone() {
        return gone;
    }

    BitSet unconfirmed() {
        return unconfirmed;
    }
}
