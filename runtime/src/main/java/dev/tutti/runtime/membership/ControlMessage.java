package dev.tutti.runtime.membership;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;

/** A message between a rank and its coordinator. Its body is bytes, UTF-8, or big-endian longs, as its kind says. */
public final class ControlMessage {
    /** The longest body, in bytes. */
    public static final int MAX_BODY = 1 << 20;

    /** "Up" is from a rank to the coordinator, and "down" the other way. */
    public enum Kind {
        /** Down: the protocol's version, and a challenge. */
        GREETING,
        /** Up: the sender's rank, the job's size, a challenge, and proof of the secret. */
        HELLO,
        /** Down: the coordinator's proof of the secret. */
        WELCOME,
        /** Down: why the sender of a HELLO is not let in. */
        REFUSED,
        /** Down: the sender of a HELLO has been in this job, and may come to the next once all ranks have gone. */
        TRY_AGAIN,
        /** Between a lobby and those who wait there to join the job, or take them in. */
        LOBBY,

        /** Up: the rank's limit on silence, its clock, and the coordinator's clock in the last HEARTBEAT_ACK or -1. */
        HEARTBEAT,
        /** Down: the rank's clock in the HEARTBEAT, and the coordinator's clock. */
        HEARTBEAT_ACK,
        /** Up: the rank leaves in good order. The checksum of its collectives, and the frames it sent to each rank. */
        LEAVE,
        /** Up: the rank aborts or cannot join, and why. */
        ABORT,
        /** Up: the rank has given up on this coordinator, so the end of its connection is not its death. */
        FAILING_OVER,
        /** Up: the sender cannot reach that rank, and why. */
        UNREACHABLE,
        /** Down, and sent back by a rank whose progress engine still runs. */
        PROGRESS_CHECK,
        /** Down, and sent back by a rank that still follows this coordinator: the number of a vote. */
        VOTE,
        /** Down: the coordinator has lost its quorum, and with it that rank. The job is over for the receiver. */
        NO_QUORUM,

        /** A verdict: that rank has left. The frames it sent to the receiver or -1, and its checksum. */
        LEFT,
        /** A verdict: that rank has failed. One byte for the cause, and then how. */
        FAILED,
        /** A verdict that a FAILED has yet to confirm. Until then the rank counts in quorums, and no call throws. */
        EXPELLED,
        /** Down: the launcher has seen the process of a rank fail that had left, and how. */
        FAILED_AFTER_LEAVING,

        /** Up: the values that the rank publishes in a round of the job's start. Down: a piece of all ranks' values. */
        ALLGATHER,
        /** Up: asks whom the allgather waits for. Down: their names. */
        MISSING_RANKS,
        /** Up: publishes a name, looks it up or withdraws it. Down: the answer. */
        NAME,
        /** Between a rank and the job's monitor, which explains hangs. */
        STATUS,
        /** Up: the logs of the collectives of a rank that is about to leave. */
        FINAL_LOGS,
        /** Down, to the last rank to leave: how the ranks' collectives differed. */
        CALLS_DIFFERED,
        /** As CALLS_DIFFERED, where that rank left without making a call. */
        CALL_SKIPPED,

        /** Up: asks the launcher for more ranks. Down: the domain in which they wait, or why there are none. */
        SPAWN,
        /** Up: the key of a domain that the rank asked for, and no longer wants. */
        SPAWN_CANCELLED,
        /** Up: the ranks of a new domain have agreed to keep it. */
        COMMITTED
    }

    private final Kind kind;
    private final int rank;
    private final byte[] body;

    /** {@code rank} is whom the message is about. The body is not copied. */
    public ControlMessage(Kind kind, int rank, byte[] body) {
        this.kind = kind;
        this.rank = rank;
        this.body = body;
    }

    public static ControlMessage ofText(Kind kind, int rank, String text) {
        String cut = text.length() > MAX_BODY / 4 ? text.substring(0, MAX_BODY / 4) : text;
        return new ControlMessage(kind, rank, cut.getBytes(UTF_8));
    }

    static ControlMessage ofNumbers(Kind kind, int rank, long... numbers) {
        ByteBuffer body = ByteBuffer.allocate(numbers.length * Long.BYTES);
        for (long number : numbers) {
            body.putLong(number);
        }
        return new ControlMessage(kind, rank, body.array());
    }

    /** Returns whether a message of a job of {@code size} ranks can have this header. */
    public static boolean isValid(Kind kind, int rank, int length, int size) {
        int numbers = switch (kind) {
            case HEARTBEAT -> 3;
            case HEARTBEAT_ACK, LEFT -> 2;
            case VOTE -> 1;
            case LEAVE -> 1 + size;
            default -> 0;
        };
        int shortest = kind == Kind.FAILED || kind == Kind.EXPELLED ? 1 : 0;
        return rank >= 0
                && rank < size
                && (numbers == 0 ? length >= shortest && length <= MAX_BODY : length == numbers * Long.BYTES);
    }

    public Kind kind() {
        return kind;
    }

    public int rank() {
        return rank;
    }

    public byte[] body() {
        return body;
    }

    public String text() {
        return new String(body, UTF_8);
    }

    long number(int index) {
        return ByteBuffer.wrap(body).getLong(index * Long.BYTES);
    }

    @Override
    public String toString() {
        return kind + " " + rank;
    }
}
