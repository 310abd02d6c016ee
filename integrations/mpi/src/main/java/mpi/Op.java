package mpi;

import dev.tutti.Data;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** A reduction: one of those in {@link MPI}, or a {@link UserFunction}. */
public final class Op implements Freeable {
    /** A user's function takes the call's {@link Datatype} as an argument, so each datatype needs an op of its own. */
    private record Bound(Datatype type, dev.tutti.Op op) {}

    /** So many elements of a datatype as one, which no algorithm cuts. */
    private record WholeVector(dev.tutti.Datatype element, long count, dev.tutti.Datatype whole) {}

    /** Cutting a longer vector shares the work out among the ranks, so Open MPI does it too if the op commutes. */
    private static final long LONGEST_COMMUTATIVE_VECTOR = 64 * 1024;

    /** A function's buffers are indexed by ints. */
    private static final long LONGEST_VECTOR = 1 << 30;

    private final dev.tutti.@Nullable Op predefined;
    private final boolean commute;
    private @Nullable UserFunction function;
    private @Nullable Bound last;
    private @Nullable WholeVector lastVector;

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
        if (given.predefined == null) {
            return given.bind(type);
        }
        return type.base == BaseType.BOOLEAN ? logical(given.predefined) : given.predefined;
    }

    /** Returns a reduction's buffer such that a user's function gets all of it at once, which many count on. */
    static Data operand(@Nullable Op op, Data data) {
        return op == null || op.predefined != null || data.count() <= 1 ? data : op.asOneElement(data);
    }

    /** Open MPI reduces booleans as the numbers 0 and 1. */
    private static dev.tutti.Op logical(dev.tutti.Op op) {
        return switch (op.name()) {
            case "MAX", "SUM", "BOR" -> dev.tutti.Op.LOR;
            case "MIN", "PROD", "BAND" -> dev.tutti.Op.LAND;
            case "BXOR" -> dev.tutti.Op.LXOR;
            default -> op;
        };
    }

    private Data asOneElement(Data data) {
        dev.tutti.Datatype element = data.type();
        if (data.bytes() > (commute ? LONGEST_COMMUTATIVE_VECTOR : LONGEST_VECTOR)
                || element.span(data.count()) > LONGEST_VECTOR) {
            return data;
        }
        WholeVector vector = lastVector;
        if (vector == null || vector.element != element || vector.count != data.count()) {
            vector = new WholeVector(element, data.count(), dev.tutti.Datatype.contiguous(data.count(), element));
            lastVector = vector;
        }
        return data.as(1, vector.whole);
    }

    private dev.tutti.Op bind(Datatype type) {
        UserFunction user = MpiArguments.notNull(function, MPI.ERR_OP, "The op has been freed, or its function");
        Bound bound = last;
        if (bound == null || bound.type != type) {
            long size = Datatype.layout(type).size();
            dev.tutti.Op op = dev.tutti.Op.of((in, inOut, count, layout) -> {
                int elements = (int) (count * layout.size() / size);
                try {
                    user.call(buffer(in, layout.origin(count)), buffer(inOut, layout.origin(count)), elements, type);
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
