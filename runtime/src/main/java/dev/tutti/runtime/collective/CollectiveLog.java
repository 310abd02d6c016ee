package dev.tutti.runtime.collective;

import dev.tutti.Collective;
import dev.tutti.coll.Membership;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The collectives that this rank has made on one communicator, numbered from 0: a hash of all, and the signatures of the
 * last few. In a correct program the logs of all ranks are equal at equal counts. A persistent call is logged when it
 * is prepared, since ranks may start those in any order; each step of making a communicator is logged as one call.
 */
public final class CollectiveLog {
    /** How many signatures are kept, a power of two. */
    public static final int KEPT = 16;

    private final long[] signatures = new long[KEPT];
    private long count;
    private long hash;

    private final int rank;

    /** The number of ranks, or 0 for an intercommunicator. */
    private final int size;

    /** The call that is being prepared, whose signature the modules ask for again. */
    private @Nullable Collective current;

    private long currentSignature;

    /** The signatures of the program's calls that other calls carry out. Null until there has been one. */
    private @Nullable IdentityHashMap<Collective, Long> inherited;

    CollectiveLog(Membership members) {
        rank = members.rank();
        size = members.remoteSize() > 0 ? 0 : members.size();
    }

    /** Logs a call that is about to be prepared, and returns false if it is certainly for the stack as it is. */
    boolean begin(Collective call) {
        currentSignature = Signature.of(call, rank, size);
        current = call;
        add(size == 0 ? Signature.kindOnly(currentSignature) : currentSignature);
        return size == 0 || Signature.mayBeComposed(currentSignature);
    }

    /** Forgets the call once it is prepared, so that the log does not keep the program's buffers alive. */
    void end() {
        current = null;
    }

    /** Returns the signature of any call, also of one that an interposer has made. */
    long signatureOf(Collective call) {
        if (call == current) {
            return currentSignature;
        }
        Long signature = inherited == null ? null : inherited.get(call);
        return signature != null ? signature : Signature.of(call, rank, size);
    }

    /** Gives a step of the current call that call's signature, so that errors speak of what the program called. */
    void addStep(Collective step) {
        if (inherited == null) {
            inherited = new IdentityHashMap<>();
        }
        inherited.put(step, currentSignature);
    }

    void removeStep(Collective step) {
        if (inherited != null) {
            inherited.remove(step);
        }
    }

    void add(long signature) {
        signatures[(int) count++ & (KEPT - 1)] = signature;
        hash = Signature.fold(hash, signature);
    }

    /** Returns how many calls have been logged. */
    public long count() {
        return count;
    }

    public long hash() {
        return hash;
    }

    /** Returns the signature of one of the last {@link #KEPT} calls. */
    public long signature(long number) {
        return signatures[(int) number & (KEPT - 1)];
    }

    /** Returns whether two ranks' signatures can be those of one call. */
    public static boolean agree(long one, long other) {
        return Signature.agree(one, other) || Signature.agree(other, one);
    }

    /** Formats a signature, as in "reduce(3 x DOUBLE, SUM, root 1)". */
    public static String describe(long signature) {
        return Signature.describe(signature);
    }
}
