package mpi;

import java.lang.reflect.Array;
import java.util.Objects;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** How a reduction combines items: one of those in {@link MPI}, or the program's own. */
public final class Op {
    /** Tutti's op, if this one is predefined. */
    final dev.tutti.@Nullable Op predefined;

    /** The same op, except for MINLOC and MAXLOC, which need the buffer viewed as pairs. */
    final dev.tutti.@Nullable Op elementwise;

    private final @Nullable User_function function;
    private final boolean commute;

    /** Makes an op of an associative function. Unless it commutes, it is applied in rank order. */
    public Op(User_function function, boolean commute) {
        this.function = Objects.requireNonNull(function, "function");
        this.commute = commute;
        predefined = null;
        elementwise = null;
    }

    Op(dev.tutti.Op predefined) {
        this.predefined = predefined;
        elementwise = predefined == dev.tutti.Op.MINLOC || predefined == dev.tutti.Op.MAXLOC ? null : predefined;
        function = null;
        commute = true;
    }

    /** Does nothing: the garbage collector frees it. */
    public void free() {}

    /** As {@link #free}. */
    @Override
    @SuppressWarnings({"removal", "Finalize"}) // Programs call it. The JVM skips one that is empty.
    public void finalize() {}

    /** Returns how Tutti reduces so many items of primitives. */
    BoundOp on(int count, Datatype type) {
        if (elementwise != null) {
            return new BoundOp(elementwise, count, type.layout);
        }
        return predefined != null
                ? BoundOp.ofPairs(predefined, count, type)
                : BoundOp.of(function(), commute, count, type);
    }

    /** Returns it as a function on the objects of buffers like this one. */
    BinaryOperator<Object[]> onObjects(Slice like) {
        User_function merge = function();
        Datatype type = like.type();
        int count = like.count();
        int origin = Datatype.narrow(type.layout.origin(count) / type.base.bytes);
        long end = Math.max(0, type.layout.trueLowerBound()) + type.layout.span(count);
        // The origin lies beyond the span if all elements lie below it.
        int length = Math.max(origin, Datatype.narrow(end / type.base.bytes));
        return (left, right) -> {
            if (like.elements() == 0) {
                return right;
            }
            Class<?> component = like.references().getClass().getComponentType();
            Object in = Array.newInstance(component, length);
            Object inOut = Array.newInstance(component, length);
            Slice result = new Slice(inOut, origin, count, type);
            new Slice(in, origin, count, type).store(left);
            result.store(right);
            merge.Call(in, origin, inOut, origin, count, type);
            return result.objects();
        };
    }

    private User_function function() {
        if (function == null) {
            throw new MPIException("MPI." + predefined + " is not defined on objects. Make an Op of a User_function.");
        }
        return function;
    }
}
