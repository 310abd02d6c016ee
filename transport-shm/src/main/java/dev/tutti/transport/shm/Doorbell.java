package dev.tutti.transport.shm;

import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The pipe that wakes a sleeping rank: peers open it through {@code /proc} and write a byte. A peer writes only after
 * it has cleared the rank's sleep flag, and the rank drains the pipe after each sleep, so it never fills.
 */
final class Doorbell implements Closeable {
    private static final int PROBES = 32;

    private final Pipe pipe;
    private final ByteBuffer rings = ByteBuffer.allocate(64);

    Doorbell() throws IOException {
        pipe = Pipe.open();
    }

    /** Finds the pipe's descriptor. Called once, before {@link #register}. */
    Descriptor locate() throws IOException {
        Descriptor found = Descriptor.find(this::isThisPipe);
        pipe.source().configureBlocking(false);
        return found;
    }

    /**
     * A pipe has no name, and other threads open theirs meanwhile. Ours is the one whose flags in {@code fdinfo} follow
     * as we switch its blocking mode at random; looking at those does nothing to the others.
     */
    private boolean isThisPipe(Descriptor candidate) throws IOException {
        if (!candidate.target().startsWith("pipe:")) {
            return false;
        }
        byte[] blocking = infoWhen(true, candidate);
        byte[] nonBlocking = infoWhen(false, candidate);
        boolean follows = !Arrays.equals(blocking, nonBlocking);
        for (int probe = 0; follows && probe < PROBES; probe++) {
            boolean block = ThreadLocalRandom.current().nextBoolean();
            follows = Arrays.equals(infoWhen(block, candidate), block ? blocking : nonBlocking);
        }
        return follows;
    }

    private byte[] infoWhen(boolean blocking, Descriptor candidate) throws IOException {
        pipe.source().configureBlocking(blocking);
        try (FileInputStream info = new FileInputStream("/proc/self/fdinfo/" + candidate.number())) {
            return info.readNBytes(128);
        } catch (IOException closedMeanwhile) {
            return new byte[0];
        }
    }

    void register(Selector selector) throws IOException {
        if (!pipe.source().isRegistered()) {
            pipe.source().register(selector, SelectionKey.OP_READ);
        }
    }

    void drain() throws IOException {
        int read;
        do {
            read = pipe.source().read(rings.clear());
        } while (read == rings.capacity());
    }

    @Override
    public void close() throws IOException {
        pipe.source().close();
        pipe.sink().close();
    }
}
