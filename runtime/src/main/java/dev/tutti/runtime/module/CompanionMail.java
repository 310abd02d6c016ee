package dev.tutti.runtime.module;

import dev.tutti.BadArgumentException;
import dev.tutti.TuttiException;
import dev.tutti.coll.Companion;
import dev.tutti.runtime.collective.InternalAllgather;
import dev.tutti.runtime.messaging.ActiveMessagePort;
import dev.tutti.runtime.messaging.MatchingContext;
import dev.tutti.runtime.progress.ProgressEngine;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Carries a companion's messages, in fragments. Each is an active message with its offset and the whole length. */
final class CompanionMail implements Companion.Mail, ActiveMessagePort.Handler {
    private static final int MOST_BYTES = 16 << 20;

    private static final class Outgoing {
        final int rank;
        final byte[] bytes;

        Outgoing(int rank, byte[] bytes) {
            this.rank = rank;
            this.bytes = bytes;
        }
    }

    private final ProgressEngine engine;
    private final ActiveMessagePort port;
    private final long id;
    private final long[] ids;
    private final Queue<Outgoing> outgoing = new ConcurrentLinkedQueue<>();
    private final Map<Integer, byte[]> incoming = new HashMap<>();
    private Consumer<Consumer<Companion>> dispatcher = _ -> {};
    private boolean open;

    CompanionMail(ProgressEngine engine, MatchingContext matching, int size) {
        this.engine = engine;
        id = matching.id();
        ids = new long[size];
        matching.connect(IntStream.range(0, size).toArray(), ids, 0);
        port = matching.openPort();
    }

    /** Starts to listen, and only then swaps context ids with the other ranks, so that no message comes too early. */
    void open(Consumer<Consumer<Companion>> newDispatcher, InternalAllgather allgather) {
        dispatcher = newDispatcher;
        port.listen(this);
        long[][] numbers = allgather.ofNumbers(id);
        Arrays.setAll(ids, rank -> numbers[rank][0]);
        open = true;
        flush();
    }

    @Override
    public void send(int jobRank, byte[] message) {
        if (jobRank < 0 || jobRank >= ids.length) {
            throw new BadArgumentException("jobRank", jobRank + " is not from 0 to " + (ids.length - 1) + ".");
        }
        if (message.length > MOST_BYTES) {
            throw new BadArgumentException("message", "has " + message.length + " B, which is over 16 MiB.");
        }
        outgoing.add(new Outgoing(jobRank, message));
        engine.post(this::flush);
    }

    void flush() {
        while (open && !outgoing.isEmpty()) {
            Outgoing next = outgoing.remove();
            int length = next.bytes.length;
            int offset = 0;
            do {
                int end = Math.min(length, offset + port.maxPayload(next.rank));
                port.signal(next.rank, 0, offset, length, Arrays.copyOfRange(next.bytes, offset, end));
                offset = end;
            } while (offset < length);
        }
        port.push();
    }

    @Override
    public void receive(int peer, int kind, int offset, long length, MemorySegment memory, long at, int bytes) {
        if (offset == 0 && length >= 0 && length <= MOST_BYTES) {
            incoming.put(peer, new byte[(int) length]);
        }
        byte[] message = incoming.get(peer);
        if (message == null || offset < 0 || bytes > message.length - offset) {
            return;
        }
        MemorySegment.copy(memory, ValueLayout.JAVA_BYTE, at, message, offset, bytes);
        if (offset + bytes == message.length) {
            incoming.remove(peer);
            engine.post(() -> dispatcher.accept(companion -> companion.received(peer, message)));
        }
    }

    @Override
    public void gone(int peer, TuttiException cause, boolean left) {
        engine.post(() -> dispatcher.accept(companion -> companion.gone(peer)));
    }
}
