package dev.tutti.testkit.model;

import dev.tutti.Collective.Kind;
import java.util.List;
import java.util.stream.Stream;

/** A case's type and op. In a call that only moves data, the op still decides which values are drawn. */
public record Arithmetic(PredefinedType type, ModelOp op) {
    public static final Arithmetic INT_SUM = new Arithmetic(PredefinedType.INT, ModelOp.SUM);
    static final Arithmetic FLOAT_SUM = new Arithmetic(PredefinedType.FLOAT, ModelOp.SUM);
    static final Arithmetic DOUBLE_SUM = new Arithmetic(PredefinedType.DOUBLE, ModelOp.SUM);
    static final Arithmetic LONG_ORDERED = new Arithmetic(PredefinedType.LONG, ModelOp.USER_ORDERED);
    static final Arithmetic LONG_ELEMENTS = new Arithmetic(PredefinedType.LONG, ModelOp.USER_ELEMENTS);

    /** Each op on each type that it is defined on. */
    static final List<Arithmetic> ALL = Stream.of(PredefinedType.values())
            .flatMap(type -> on(type).stream())
            .toList();

    /** Returns all that a kind can tell apart: each op on each type if it reduces, and else each type. */
    static List<Arithmetic> distinctIn(Kind kind) {
        return Case.reduces(kind)
                ? ALL
                : Stream.of(PredefinedType.values())
                        .map(type -> on(type).getFirst())
                        .toList();
    }

    static List<Arithmetic> on(PredefinedType type) {
        return Stream.of(ModelOp.values())
                .filter(op -> op.isDefinedOn(type))
                .map(op -> new Arithmetic(type, op))
                .toList();
    }

    /** Returns the number of values in the op's operand. */
    public int width() {
        return op == ModelOp.USER_ELEMENTS ? 2 : 1;
    }

    /** Returns the packed bytes of the op's operand. */
    public int bytes() {
        return width() * type.size;
    }

    /** Returns whether a reduction's last bits depend on the order of its operands. */
    boolean rounds() {
        return type.first.isFloating()
                && !isGathered()
                && (op == ModelOp.SUM || op == ModelOp.PROD || op == ModelOp.AVG);
    }

    /** Returns whether Tutti reduces it above the stack, so that components see only calls that move its operands. */
    boolean isGathered() {
        return op == ModelOp.EXACT_SUM || type.first.isHalf();
    }

    /** Returns those that keep only the op or only the type, to show which of the two a failure needs. */
    public List<Arithmetic> simpler() {
        ModelOp onInts = op == ModelOp.USER_ELEMENTS ? ModelOp.USER_ORDERED : op;
        Arithmetic simplestOp = on(type).getFirst();
        return onInts.isDefinedOn(PredefinedType.INT)
                ? List.of(new Arithmetic(PredefinedType.INT, onInts), simplestOp)
                : List.of(simplestOp);
    }
}
