package dev.tutti.runtime.window;

import dev.tutti.BadArgumentException;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Op;
import dev.tutti.runtime.messaging.Primitives;
import dev.tutti.runtime.request.OperationRequest;
import org.jspecify.annotations.Nullable;

/** Checks the origin's own buffers against what an access touches at the target. */
final class OriginBuffers {
    static final String ORIGIN = "origin";
    static final String RESULT = "result";

    private OriginBuffers() {}

    static void checkPut(Data origin, long count, Datatype type) {
        long room = bytes(count, type);
        if (usable(origin, ORIGIN).bytes() > room || !Primitives.fit(Primitives.of(origin), type.primitives())) {
            throw mismatch(ORIGIN, origin, "does not fit in", count, type);
        }
        checkWritten(count, type);
    }

    static void checkGet(Data result, long count, Datatype type) {
        long bytes = bytes(count, type);
        if (writable(result).bytes() < bytes
                || (bytes > 0
                        && !Primitives.fit(type.primitives(), result.type().primitives()))) {
            throw mismatch(RESULT, result, "cannot take", count, type);
        }
    }

    /** Returns the predefined type that all three are made of. */
    static Datatype checkAccumulate(Data origin, @Nullable Data result, long count, Datatype type, Op op) {
        long bytes = bytes(count, type);
        Datatype element = Update.elementOf(type, op);
        if (op != Op.NO_OP && (usable(origin, ORIGIN).bytes() != bytes || (bytes > 0 && !isOf(origin, element)))) {
            throw mismatch(ORIGIN, origin, "is not the same elements as", count, type);
        }
        if (result != null && (writable(result).bytes() < bytes || (bytes > 0 && !isOf(result, element)))) {
            throw mismatch(RESULT, result, "cannot take", count, type);
        }
        if (op != Op.NO_OP) {
            checkWritten(count, type);
        }
        return element;
    }

    private static void checkWritten(long count, Datatype type) {
        if (type.overlapsItself(count)) {
            throw new BadArgumentException(
                    "type",
                    count + " x " + type + " overlaps itself, and cannot be written. Give each element its own place.");
        }
    }

    /** Returns whether both are one long and pass every check. This common case has a fast path. */
    static boolean areLongs(@Nullable Data origin, @Nullable Data result) {
        return isLong(origin) && result != null && isLong(result) && !result.isReadOnly();
    }

    static void checkSwap(Data origin, Data compare, Data result) {
        Datatype type = writable(result).type();
        if (!Update.isPrimitive(type)) {
            throw new BadArgumentException(RESULT, "holds " + type + ", but a swap takes one primitive.");
        }
        checkAccumulate(origin, result, 1, type, Op.REPLACE);
        if (usable(compare, "compare").bytes() != type.size() || !isOf(compare, type)) {
            throw mismatch("compare", compare, "is not the same element as", 1, type);
        }
    }

    static Data given(@Nullable Data result) {
        if (result == null) {
            throw new BadArgumentException(RESULT, "is missing.");
        }
        return result;
    }

    private static Data writable(@Nullable Data data) {
        Data result = usable(data, RESULT);
        if (result.isReadOnly() && result.bytes() > 0) {
            throw new BadArgumentException(RESULT, "is read-only, and cannot receive.");
        }
        if (result.overlapsItself()) {
            throw new BadArgumentException(
                    RESULT, "overlaps itself, and cannot receive. Give each element its own place.");
        }
        return result;
    }

    private static Data usable(@Nullable Data data, String argument) {
        if (data == null) {
            throw new BadArgumentException(argument, "is missing.");
        }
        if (data.isConfined()) {
            throw OperationRequest.confined(argument);
        }
        return data;
    }

    private static long bytes(long count, @Nullable Datatype type) {
        if (type == null) {
            throw new BadArgumentException("type", "is missing.");
        }
        return type.span(count) == 0 ? 0 : count * type.size();
    }

    private static boolean isLong(@Nullable Data data) {
        return data != null && data.type() == Datatype.LONG && data.count() == 1 && !data.isConfined();
    }

    private static boolean isOf(Data data, Datatype element) {
        return data.type() == element || data.type().predefined().orElse(null) == element;
    }

    private static BadArgumentException mismatch(String argument, Data data, String how, long count, Datatype type) {
        return new BadArgumentException(argument, data + " " + how + " the target's " + count + " x " + type + ".");
    }
}
