package dev.tutti.coll.check;

import dev.tutti.Collective;
import dev.tutti.Data;
import dev.tutti.TuttiException;
import dev.tutti.coll.CollContext;
import dev.tutti.coll.SendGuard;
import java.util.zip.CRC32C;

/** Compares the checksum of what a pending call sends, from its start to when the program learns of its end. */
final class BufferGuard implements SendGuard {
    private static final int CHUNK = 8 << 10;

    private final CollContext context;
    private final byte[] chunk = new byte[CHUNK];

    BufferGuard(CollContext context) {
        this.context = context;
    }

    @Override
    public Runnable starting(Data data, int destination, int tag) {
        return guard(data, "send to rank " + destination + " with tag " + tag);
    }

    @Override
    public Runnable starting(Collective call) {
        return onlyReads(call) ? guard(call.input(), call.kind().toString()) : () -> {};
    }

    /** Returns whether the call sends its input and does not write it, as most calls in place do. */
    private boolean onlyReads(Collective call) {
        if (!(call instanceof Collective.Rooted rooted)) {
            return !call.inPlace();
        }
        Role role = Role.of(rooted, context);
        return switch (call.kind()) {
            case BCAST, SCATTER, SCATTERV -> role == Role.ROOT;
            default -> role == Role.LEAF || (role == Role.ROOT && context.remoteSize() == 0 && !call.inPlace());
        };
    }

    private Runnable guard(Data data, String call) {
        long before;
        try {
            before = checksum(data);
        } catch (IllegalStateException | TuttiException _) {
            // Memory that has been freed fails the call itself.
            return () -> {};
        }
        String site = CallSite.here();
        return () -> {
            if (checksum(data) != before) {
                throw new TuttiException("Rank " + context.rank() + " of " + context.communicatorName()
                        + " changed the buffer of its " + call + ", started at " + site
                        + ", while that was pending. Await the request first, or send a copy.");
            }
        };
    }

    private long checksum(Data data) {
        CRC32C sum = new CRC32C();
        Data target = Data.of(chunk);
        for (long offset = 0; offset < data.bytes(); offset += CHUNK) {
            int length = (int) Math.min(CHUNK, data.bytes() - offset);
            data.copyTo(offset, target, 0, length);
            sum.update(chunk, 0, length);
        }
        return sum.getValue();
    }
}
