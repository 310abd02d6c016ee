package mpi;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** A reduction: one of those in {@link MPI}, or a {@link UserFunction}. */
public final class Op implements Freeable {
    /** A user's function takes the call's {@link Datatype} as an argument, so each datatype needs an op of its own. */
    private record Bound(Datatype type, dev.tutti.Op op) {}

    private final dev.tutti.@Nullable Op predefined;
    private final boolean commute;
    private @Nullable UserFunction function;
    private @Nullable Bound last;

    /** Makes one that is applied in rank order, unless it commutes. */
    public Op(UserFunction function, boolean commute) {
        this.function = function;
        this.commute = commute;
        predefined = null;
    }

    Op(dev.tutti.Op predefined) {
        this.predefined = predefined;
        commute = predefined.isCommutative();
    }

    /** Returns whether the order of its operands does not matter. */
    public boolean isCommutative() {
        return commute;
    }

    /** Returns whether it has been freed. */
    public boolean isNull() {
        return predefined == null && function == null;
    }

    @Override
    public void free() throws MPIException {
        Errors.attempt(() -> {
            if (function == null) {
                throw new ErrorClassException(MPI.ERR_OP, "The op is predefined, or has been freed.");
            }
            function = null;
        });
    }

    static dev.tutti.Op on(@Nullable Op op, Datatype type) {
        Op given = MpiArguments.notNull(op, MPI.ERR_OP, "The op");
        return given.predefined != null ? given.predefined : given.bind(type);
    }

    private dev.tutti.Op bind(Datatype type) {
        UserFunction user = MpiArguments.notNull(function, MPI.ERR_OP, "The op has been freed, or its function");
        Bound bound = last;
        if (bound == null || bound.type != type) {
            dev.tutti.Op op = dev.tutti.Op.of((in, inOut, count, layout) -> {
                try {
                    user.call(buffer(in, layout.origin(count)), buffer(inOut, layout.origin(count)), count, type);
                } catch (MPIException e) {
                    throw new ErrorClassException(e.getErrorClass(), "The op's function failed: " + e.getMessage(), e);
                }
            });
            bound = new Bound(type, commute ? op.commutative() : op);
            last = bound;
        }
        return bound.op;
    }

    private static ByteBuffer buffer(MemorySegment elements, long origin) {
        return elements.asSlice(origin).asByteBuffer().order(ByteOrder.nativeOrder());
    }
}
