package mpi;

import static mpi.CommMessages.view;

import dev.tutti.Data;
import dev.tutti.Window;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** A window's reads and writes. */
abstract class WinAccess extends Handle {
    WinAccess() {
        super(Win.class);
    }

    /** Writes to the target. */
    public void put(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        attempt(() -> open().put(
                        view(origin, orgCount, orgType, targetRank),
                        targetRank,
                        targetDisp,
                        reached(targetRank, targetDisp, filled(orgCount, orgType, targetCount, targetType)),
                        Datatype.committed(targetType)));
    }

    /** A {@link #put} with a request. */
    public Request rPut(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        return compute(() -> new Request(
                this,
                open().rput(
                                view(origin, orgCount, orgType, targetRank),
                                targetRank,
                                targetDisp,
                                reached(targetRank, targetDisp, filled(orgCount, orgType, targetCount, targetType)),
                                Datatype.committed(targetType))));
    }

    /** Reads from the target into {@code origin}. */
    public void get(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        attempt(() -> open().get(
                        view(origin, orgCount, orgType, targetRank),
                        targetRank,
                        targetDisp,
                        reached(targetRank, targetDisp, orgCount == 0 ? 0 : targetCount),
                        Datatype.committed(targetType)));
    }

    /** A {@link #get} with a request. */
    public Request rGet(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        return compute(() -> new Request(
                this,
                open().rget(
                                view(origin, orgCount, orgType, targetRank),
                                targetRank,
                                targetDisp,
                                reached(targetRank, targetDisp, orgCount == 0 ? 0 : targetCount),
                                Datatype.committed(targetType))));
    }

    /** Combines elements into those at the target, atomically. */
    public void accumulate(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        attempt(() -> open().accumulate(
                        view(origin, orgCount, orgType, targetRank),
                        targetRank,
                        targetDisp,
                        reached(targetRank, targetDisp, filled(orgCount, orgType, targetCount, targetType)),
                        Datatype.committed(targetType),
                        Op.on(op, targetType)));
    }

    /** A {@link #accumulate} with a request. */
    public Request rAccumulate(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        return compute(() -> new Request(
                this,
                open().raccumulate(
                                view(origin, orgCount, orgType, targetRank),
                                targetRank,
                                targetDisp,
                                reached(targetRank, targetDisp, filled(orgCount, orgType, targetCount, targetType)),
                                Datatype.committed(targetType),
                                Op.on(op, targetType))));
    }

    /** Accumulates, and reads what was there before. */
    public void getAccumulate(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            @Nullable Buffer resultAddr,
            int resultCount,
            Datatype resultType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        attempt(() -> open().getAccumulate(
                        operand(origin, orgCount, orgType, targetRank, op),
                        view(resultAddr, resultCount, resultType, targetRank),
                        targetRank,
                        targetDisp,
                        reached(targetRank, targetDisp, targetCount),
                        Datatype.committed(targetType),
                        Op.on(op, targetType)));
    }

    /** A {@link #getAccumulate} with a request. */
    public Request rGetAccumulate(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            @Nullable Buffer resultAddr,
            int resultCount,
            Datatype resultType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        return compute(() -> new Request(
                this,
                open().rgetAccumulate(
                                operand(origin, orgCount, orgType, targetRank, op),
                                view(resultAddr, resultCount, resultType, targetRank),
                                targetRank,
                                targetDisp,
                                reached(targetRank, targetDisp, targetCount),
                                Datatype.committed(targetType),
                                Op.on(op, targetType))));
    }

    /** A {@link #getAccumulate} of one element. */
    public void fetchAndOp(
            @Nullable Buffer origin,
            @Nullable Buffer resultAddr,
            Datatype dataType,
            int targetRank,
            int targetDisp,
            Op op)
            throws MPIException {
        getAccumulate(origin, 1, dataType, resultAddr, 1, dataType, targetRank, targetDisp, 1, dataType, op);
    }

    /** Reads one element at the target, and replaces it by {@code origin} if it equals {@code compareAddr}. */
    public void compareAndSwap(
            @Nullable Buffer origin,
            @Nullable Buffer compareAddr,
            @Nullable Buffer resultAddr,
            Datatype targetType,
            int targetRank,
            int targetDisp)
            throws MPIException {
        attempt(() -> {
            Window window = open();
            Data result = view(resultAddr, 1, targetType, targetRank);
            if (reached(targetRank, targetDisp, 1) > 0) {
                window.compareAndSwap(
                        BufferViews.view(origin, 1, targetType),
                        BufferViews.view(compareAddr, 1, targetType),
                        result,
                        targetRank,
                        targetDisp);
            }
        });
    }

    abstract Window open();

    /** Returns how many elements an access reaches at its target: none at the null rank, whatever the other arguments. */
    private static int reached(int targetRank, int targetDisp, int count) {
        if (targetRank == MPI.PROC_NULL) {
            return Math.min(count, 0);
        }
        MpiArguments.notNegative(targetDisp, MPI.ERR_DISP, "targetDisp");
        return count;
    }

    /** Returns the target's elements that the origin fills. The target may have room for more, even beyond its buffer. */
    private static int filled(int orgCount, Datatype orgType, int targetCount, Datatype targetType) {
        long bytes = orgCount * Datatype.committed(orgType).size();
        long size = Datatype.committed(targetType).size();
        return size > 0 && bytes % size == 0 ? (int) Math.min(targetCount, bytes / size) : targetCount;
    }

    private static Data operand(@Nullable Buffer origin, int count, Datatype type, int targetRank, Op op) {
        return op == MPI.NO_OP ? Data.empty() : view(origin, count, type, targetRank);
    }
}
