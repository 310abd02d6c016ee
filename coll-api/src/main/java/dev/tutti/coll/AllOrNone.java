package dev.tutti.coll;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.Collective;
import dev.tutti.Data;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Sets up a resource, such as shared or registered memory, on all ranks of a group or on none. It takes two allgathers:
 *
 * <ol>
 *   <li>Each rank acquires its part, and gives the others a descriptor of it.
 *   <li>If all could, each connects to the others' parts, and tells them whether that worked.
 * </ol>
 *
 * All ranks get the same verdict, and none gets a good one before every rank is connected. After a {@link Refusal}, each
 * rank frees what it has acquired.
 */
public final class AllOrNone {
    // The first byte of a rank's answer. Its descriptor, or its reason in UTF-8, follows.
    private static final byte REFUSED = 0;
    private static final byte READY = 1;

    /** One rank's part of what is set up. The message of an {@link IOException} becomes the reason of a refusal. */
    public interface Resource {
        /** Acquires this rank's part, and returns what the others need to reach it: at most 16 KiB, and possibly nothing. */
        byte[] acquire() throws IOException;

        /**
         * Begins or continues what {@link #connect} must wait for, and returns whether that is over. It is asked once all
         * ranks have acquired their parts, by {@link #test} alone, and must come true within seconds.
         */
        default boolean prepareToConnect() {
            return true;
        }

        /** Connects to the other parts. The descriptors are in rank order, and include this rank's own. */
        void connect(List<byte[]> descriptors) throws IOException;
    }

    /**
     * Why the set-up failed.
     *
     * @param rank the lowest rank that refused
     * @param reason the message of its exception
     */
    public record Refusal(int rank, String reason) {}

    private enum Stage {
        NEW,
        GREETING,
        ACQUIRING,
        PREPARING,
        CONNECTING,
        OVER
    }

    private final Resource resource;
    private final int rank;
    private final int size;
    private final Channel channel;
    private final Channel greetings;
    private final StarAllgather allgather;
    private Stage stage = Stage.NEW;
    private @Nullable Refusal refusal;

    /** Prepares a set-up that never waits, from {@link CollModule#prepare}. All ranks must do so for the same call. */
    public AllOrNone(CollContext context, Collective call, Resource resource) {
        this.resource = resource;
        rank = context.rank();
        size = context.size();
        channel = context.open(call);
        greetings = context.open(call);
        allgather = new StarAllgather(channel, rank, size);
    }

    /**
     * Uses up the channels of a set-up, for a call that a module hands down before it has made one. If another rank does
     * begin a set-up for that call, the runtime then reports its messages instead of matching them with a later set-up.
     */
    public static void skip(CollContext context, Collective call) {
        context.open(call).close();
        context.open(call).close();
    }

    /** Runs a whole set-up over a blocking allgather, and returns why it failed, if it did. */
    public static Optional<Refusal> run(Resource resource, Function<byte[], List<byte[]>> allgather) {
        List<byte[]> answers = allgather.apply(acquire(resource));
        if (firstRefusal(answers) == null) {
            answers = allgather.apply(connect(resource, answers));
        }
        return Optional.ofNullable(firstRefusal(answers));
    }

    /** Does what can be done without waiting, and returns whether the set-up is over. */
    public boolean test() {
        if (stage == Stage.NEW) {
            greet();
            stage = Stage.GREETING;
        }
        if (stage == Stage.GREETING && channel.idle()) {
            allgather.start(acquire(resource));
            stage = Stage.ACQUIRING;
        }
        if (stage == Stage.ACQUIRING && allgather.test()) {
            for (int peer = 1; rank == 0 && peer < size; peer++) {
                greetings.receive(Data.empty(), 0, 0, peer);
            }
            refusal = firstRefusal(allgather.result());
            stage = refusal == null ? Stage.PREPARING : Stage.OVER;
        }
        if (stage == Stage.PREPARING && resource.prepareToConnect()) {
            allgather.start(connect(resource, allgather.result()));
            stage = Stage.CONNECTING;
        }
        if (stage == Stage.CONNECTING && allgather.test()) {
            refusal = firstRefusal(allgather.result());
            stage = Stage.OVER;
        }
        return greetings.idle() && stage == Stage.OVER;
    }

    /** Returns why the set-up failed, if it did, once {@link #test} has returned true. */
    public Optional<Refusal> refusal() {
        return Optional.ofNullable(refusal);
    }

    /** Closes the set-up's channels, but not its resource. */
    public void close() {
        channel.close();
        greetings.close();
    }

    /**
     * Has every rank send before it waits, so that a rank that has {@linkplain #skip skipped} the set-up gets a message.
     * The others receive rank 0's greeting first, and rank 0 theirs last. So if one rank's call differs from rank 0's,
     * it is that rank which throws.
     */
    private void greet() {
        if (rank == 0) {
            for (int peer = 1; peer < size; peer++) {
                channel.send(Data.empty(), 0, 0, peer);
            }
        } else {
            channel.receive(Data.empty(), 0, 0, 0);
            greetings.send(Data.empty(), 0, 0, 0);
        }
    }

    private static byte[] acquire(Resource resource) {
        try {
            return answer(READY, resource.acquire());
        } catch (IOException e) {
            return refuse(e);
        }
    }

    private static byte[] connect(Resource resource, List<byte[]> answers) {
        List<byte[]> descriptors = new ArrayList<>(answers.size());
        for (byte[] answer : answers) {
            descriptors.add(body(answer));
        }
        try {
            resource.connect(descriptors);
            return new byte[] {READY};
        } catch (IOException e) {
            return refuse(e);
        }
    }

    private static @Nullable Refusal firstRefusal(List<byte[]> answers) {
        for (int rank = 0; rank < answers.size(); rank++) {
            byte[] answer = answers.get(rank);
            if (answer.length == 0 || answer[0] != READY) {
                return new Refusal(rank, new String(body(answer), UTF_8));
            }
        }
        return null;
    }

    private static byte[] refuse(IOException cause) {
        byte[] reason = String.valueOf(cause.getMessage()).getBytes(UTF_8);
        return answer(REFUSED, Arrays.copyOf(reason, Math.min(reason.length, StarAllgather.LONGEST - 1)));
    }

    private static byte[] answer(byte status, byte[] body) {
        byte[] answer = new byte[1 + body.length];
        answer[0] = status;
        System.arraycopy(body, 0, answer, 1, body.length);
        return answer;
    }

    private static byte[] body(byte[] answer) {
        return Arrays.copyOfRange(answer, Math.min(1, answer.length), answer.length);
    }
}
