package dev.tutti.reduction;

import dev.tutti.datatype.BasicType;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** The kernels of one operator, by basic type. */
public final class KernelTable {
    /** A kernel for both orders of its operands. Its fields are final, so threads may share it without locking. */
    public record Entry(Kernel forward, Kernel flipped, int unit) {}

    private final @Nullable String predefined;
    private final @Nullable Entry[] entries = new Entry[BasicType.values().length];

    /** Makes the table of a predefined operator, which fills as types are used. */
    public KernelTable(String predefined) {
        this.predefined = predefined;
    }

    private KernelTable(BasicType basic, Kernel kernel) {
        predefined = null;
        entries[basic.ordinal()] = new Entry(kernel, kernel.flipped(), basic.size());
    }

    /** Returns the table of a function on FLOAT or DOUBLE. */
    public static KernelTable ofDoubles(BasicType basic, DoubleBinaryOperator function) {
        return basic == BasicType.FLOAT
                ? new KernelTable(basic, new FloatLambda(function, false))
                : new KernelTable(basic, new DoubleLambda(function, false));
    }

    public static KernelTable ofLongs(LongBinaryOperator function) {
        return new KernelTable(BasicType.LONG, new LongLambda(function, false));
    }

    /** Returns the table of a function on INT or a narrower primitive. */
    public static KernelTable ofInts(BasicType basic, IntBinaryOperator function) {
        Kernel kernel = switch (basic) {
            case INT -> new IntLambda(function, false);
            case SHORT -> new ShortLambda(function, false);
            case CHAR -> new CharLambda(function, false);
            default -> new ByteLambda(function, false);
        };
        return new KernelTable(basic, kernel);
    }

    /** Returns the name of a predefined operator, else null. */
    public @Nullable String predefined() {
        return predefined;
    }

    /** Returns the kernels for a type, or null if the operator is not defined on it. */
    public @Nullable Entry find(BasicType basic) {
        Entry entry = entries[basic.ordinal()];
        return entry != null ? entry : load(basic);
    }

    private @Nullable Entry load(BasicType basic) {
        Kernel kernel = predefined == null ? null : Kernels.find(predefined, basic);
        if (kernel == null) {
            return null;
        }
        Entry entry = new Entry(kernel, kernel.flipped(), basic.size());
        entries[basic.ordinal()] = entry;
        return entry;
    }
}
