package dev.tutti.transport.verbs;

/**
 * What a queue pair is for. An access to memory that is no longer registered breaks its connection, and that is no fault
 * when a send was given up or a communicator has failed. So frames, which must never be lost, travel apart.
 *
 * <pre>
 * a work request's id:   lane:8 | epoch:24 | peer:32     or, for a receive, the buffer's number
 * </pre>
 */
enum Lane {
    RECEIVES,
    CONNECT_MESSAGES,
    FRAMES,
    ONE_SIDED,
    LONG_MESSAGES;

    private static final Lane[] ALL = values();

    long id(int epoch, int peer) {
        return (long) ordinal() << 56 | (epoch & 0xffffffL) << 32 | peer;
    }

    static Lane of(long id) {
        return ALL[(int) (id >>> 56)];
    }

    static int peer(long id) {
        return (int) id;
    }
}
