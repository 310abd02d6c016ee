package dev.tutti.coll.shm;

import dev.tutti.Collective;
import dev.tutti.Data;
import dev.tutti.TuttiException;
import dev.tutti.coll.Channel;
import dev.tutti.coll.CollContext;
import dev.tutti.transport.SharedMemory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Gets all ranks the communicator's region, or none of them: rank 0 makes it and sends its token, the others map it and
 * answer, and rank 0 says whether all could.
 *
 * <p>The others also send rank 0 an empty greeting before they wait. So every rank sends before it waits, and one that has {@linkplain
 * #forgo handed the call down} is left with a message that the runtime reports.
 */
final class RegionSetup {
    private static final int TOKEN_BYTES = 8192;

    /** Offsets in the region are ints. */
    private static final long LONGEST = 1 << 30;

    private enum Stage {
        NEW,
        TOKEN,
        ANSWERS,
        VERDICT,
        OVER
    }

    private final CollContext context;
    private final Channel channel;
    private final Channel greetings;
    private final SharedMemory shared;
    private final long bytes;
    private final ByteBuffer token = ByteBuffer.allocate(TOKEN_BYTES);
    private final byte[] answers;
    private final byte[] verdict = {1};
    private SharedMemory.@Nullable Region region;
    private Stage stage = Stage.NEW;

    RegionSetup(CollContext context, Collective call, SharedMemory shared, long bytes) {
        this.context = context;
        channel = context.open(call);
        greetings = context.open(call);
        this.shared = shared;
        this.bytes = bytes;
        answers = new byte[context.size()];
    }

    /** Uses up the channels of a set-up, for a call that is handed down before there is a region. */
    static void forgo(CollContext context, Collective call) {
        context.open(call).close();
        context.open(call).close();
    }

    private void start() {
        stage = Stage.TOKEN;
        if (context.rank() == 0) {
            create();
            toOthers(token.array());
        } else {
            channel.receive(Data.of(token.array()), 0, TOKEN_BYTES, 0);
            greetings.send(Data.empty(), 0, 0, 0);
        }
    }

    /** Takes it as far as it goes now, and returns whether it is over. */
    boolean test() {
        if (stage == Stage.NEW) {
            start();
        }
        while (stage != Stage.OVER && channel.idle() && greetings.idle()) {
            stage = context.rank() == 0 ? lead() : follow();
        }
        return stage == Stage.OVER;
    }

    /** Hands over the region, if all ranks have it. */
    SharedMemory.@Nullable Region take() {
        SharedMemory.Region taken = verdict[0] == 1 ? region : null;
        region = taken == null ? region : null;
        return taken;
    }

    void close() {
        channel.close();
        greetings.close();
        if (region != null) {
            region.close();
        }
    }

    private Stage lead() {
        if (stage == Stage.TOKEN) {
            for (int peer = 1; peer < answers.length; peer++) {
                channel.receive(Data.of(answers), peer, 1, peer);
            }
            return Stage.ANSWERS;
        }
        if (stage == Stage.ANSWERS) {
            // Only now, so that a rank whose call differs is the one that finds it, in the token.
            for (int peer = 1; peer < answers.length; peer++) {
                greetings.receive(Data.empty(), 0, 0, peer);
            }
            for (byte answer : answers) {
                verdict[0] &= answer;
            }
            toOthers(verdict);
            return Stage.VERDICT;
        }
        return Stage.OVER;
    }

    private Stage follow() {
        if (stage != Stage.TOKEN) {
            return Stage.OVER;
        }
        map();
        channel.send(Data.of(answers), context.rank(), 1, 0);
        channel.receive(Data.of(verdict), 0, 1, 0);
        return Stage.VERDICT;
    }

    private void create() {
        try {
            if (shared.bytesCreated() + bytes > context.parameters().get(ShmCollComponent.MEMORY_LIMIT)) {
                throw new IOException(
                        "it would exceed " + context.parameters().describe(ShmCollComponent.MEMORY_LIMIT));
            }
            if (bytes > LONGEST) {
                throw new IOException("it would exceed 1 GiB. Lower coll_shm_slot_size");
            }
            region = shared.create(bytes);
            token.putInt(region.token().length).put(region.token());
            answers[0] = 1;
        } catch (IOException e) {
            log(e);
        }
    }

    private void map() {
        int length = token.getInt();
        if (length < 0 || length > token.remaining()) {
            throw new TuttiException("Rank 0 sent a token of " + length + " B for the shared memory.");
        }
        try {
            if (length > 0) {
                region = shared.map(Arrays.copyOfRange(token.array(), Integer.BYTES, Integer.BYTES + length));
                answers[context.rank()] = (byte) (region.memory().byteSize() >= bytes ? 1 : 0);
            }
        } catch (IOException e) {
            log(e);
        }
    }

    private void toOthers(byte[] message) {
        for (int peer = 1; peer < answers.length; peer++) {
            channel.send(Data.of(message), 0, message.length, peer);
        }
    }

    private void log(IOException cause) {
        if (context.verbosity() > 0) {
            LoggerFactory.getLogger(RegionSetup.class)
                    .info(
                            "shm leaves a communicator to the modules below. Rank {}: {}",
                            context.rank(),
                            cause.getMessage());
        }
    }
}
