package dev.tutti.coll.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.Collective;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.coll.Form;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.Optional;

/**
 * What ranks must agree on, but the signature that every collective carries has no room for.
 *
 * @param op a hash of the op's name
 * @param order the {@link Datatype#signature} of the blocks, or {@link #ANY_ORDER}
 * @param text the call and its line, for a message
 */
record CallDetails(int form, int op, long order, String text) {
    /** The fields in order, and then the text in UTF-8, padded with zeros. */
    static final int BYTES = 400;

    private static final long ANY_ORDER = -1;

    static CallDetails of(Collective call, Form form, int rank) {
        Data data = commonData(call, rank);
        boolean typed = data.bytes() > 0 && data.type().primitives() != 0;
        String text =
                form.name().toLowerCase(Locale.ROOT).replace('_', '-') + " " + call.kind() + " at " + CallSite.here();
        int op = 0;
        if (call instanceof Collective.Reduction reduction) {
            op = reduction.op().name().hashCode();
            text += ", with " + reduction.op().name();
        }
        return typed
                ? new CallDetails(form.ordinal(), op, data.type().signature(), text + ", of " + data.type())
                : new CallDetails(form.ordinal(), op, ANY_ORDER, text);
    }

    static CallDetails decode(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        return new CallDetails(
                in.getInt(),
                in.getInt(),
                in.getLong(),
                UTF_8.decode(in).toString().trim());
    }

    byte[] encode() {
        ByteBuffer out = ByteBuffer.allocate(BYTES).putInt(form).putInt(op).putLong(order);
        byte[] words = text.getBytes(UTF_8);
        return out.put(words, 0, Math.min(words.length, out.remaining())).array();
    }

    /** Names what differs from another rank's call. */
    Optional<String> difference(CallDetails other) {
        if (form != other.form) {
            return Optional.of("the form of the call");
        }
        if (op != other.op) {
            return Optional.of("the op");
        }
        return order == other.order || order == ANY_ORDER || other.order == ANY_ORDER
                ? Optional.empty()
                : Optional.of("the order of the primitives");
    }

    /** Returns a buffer whose order of primitives is that of all ranks' blocks, or none if each block has its own. */
    private static Data commonData(Collective call, int rank) {
        boolean root = call instanceof Collective.Rooted rooted && rooted.root() == rank;
        return switch (call.kind()) {
            case BCAST, REDUCE, ALLREDUCE, REDUCE_SCATTER, REDUCE_SCATTER_BLOCK, SCAN, EXSCAN -> call.input();
            case ALLGATHER, ALLTOALL -> call.output();
            case GATHER -> root ? call.output() : call.input();
            case SCATTER -> root ? call.input() : call.output();
            default -> Data.empty();
        };
    }
}
