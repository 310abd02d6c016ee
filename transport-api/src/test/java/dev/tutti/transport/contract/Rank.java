package dev.tutti.transport.contract;

import dev.tutti.mca.Parameters;
import dev.tutti.transport.Endpoint;
import dev.tutti.transport.Receiver;
import dev.tutti.transport.Secret;
import dev.tutti.transport.Transport;
import dev.tutti.transport.TransportComponent;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.channels.Selector;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.function.BooleanSupplier;

/**
 * A transport with a stand-in for the runtime. Its frames are numbered, and their content follows from the sender and
 * the number, so every delivery is checked: for order, for each byte, and for coming one in a poll and before a loss.
 */
public final class Rank implements Receiver, AutoCloseable {
    private static final int STARTS = 4093;
    private static final byte[] NOISE = noise();

    /** Far longer than any wake-up takes: a sleep that lasts this long has missed one. */
    private static final long OVERSLEPT_MILLIS = 30_000;

    public final int number;
    public final Transport transport;
    public final Selector selector;
    public final long[] sent;
    public final long[] received;
    public final Map<Integer, String> losses = new HashMap<>();
    private final Endpoint[] endpoints;
    private final long[] lastPoll;
    private long polls;

    public Rank(TransportComponent component, Parameters parameters, int number, int size, Secret secret)
            throws IOException {
        this.number = number;
        sent = new long[size];
        received = new long[size];
        lastPoll = new long[size];
        endpoints = new Endpoint[size];
        selector = Selector.open();
        try {
            transport = component.open(new Context(parameters, number, size, secret, selector, this));
        } catch (IOException e) {
            selector.close();
            throw e;
        }
    }

    private static byte[] noise() {
        byte[] bytes = new byte[1 << 20];
        new Random(1).nextBytes(bytes);
        return bytes;
    }

    private static int start(int sender, long frame) {
        return (int) ((frame * 31 + sender) % STARTS);
    }

    public void connect(int peer, byte[] address) {
        endpoints[peer] = transport.endpoint(peer, address);
    }

    public Endpoint endpoint(int peer) {
        return endpoints[peer];
    }

    /** Sends the next frame if there is room. */
    public boolean offer(int peer, int length) {
        Endpoint endpoint = endpoints[peer];
        long offset = endpoint.claim(length);
        if (offset == Endpoint.FULL) {
            return false;
        }
        require(offset % 8 == 0, "a claim is not aligned");
        long frame = sent[peer]++;
        MemorySegment.copy(NOISE, start(number, frame), endpoint.memory(), ValueLayout.JAVA_BYTE, offset, length);
        endpoint.commit(frame, -length, Long.MIN_VALUE + number);
        return true;
    }

    public void send(int peer, int length) {
        await(() -> offer(peer, length));
    }

    public void flush(int peer) {
        await(endpoints[peer]::flushed);
    }

    public boolean poll() {
        polls++;
        return transport.poll();
    }

    /** Drives the transport as the runtime does, but sleeps at the first chance, to meet as many races as it can. */
    public void await(BooleanSupplier done) {
        while (!done.getAsBoolean()) {
            if (!poll()) {
                sleep();
            }
        }
    }

    private void sleep() {
        try {
            long start = System.nanoTime();
            if (transport.arm()) {
                selector.select(OVERSLEPT_MILLIS);
                selector.selectedKeys().clear();
            }
            transport.disarm();
            require(System.nanoTime() - start < OVERSLEPT_MILLIS * 900_000, "a wake-up was lost");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void deliver(int peer, long word0, long word1, long word2, MemorySegment memory, long offset, int length) {
        require(lastPoll[peer] != polls, "one poll delivered two frames of a peer");
        require(!losses.containsKey(peer), "a frame came from a lost peer");
        require(word0 == received[peer], "a frame came out of order");
        require(word1 == -length && word2 == Long.MIN_VALUE + peer, "a frame's words or length changed");
        int start = start(peer, word0);
        byte[] payload = memory.asSlice(offset, length).toArray(ValueLayout.JAVA_BYTE);
        require(Arrays.equals(payload, 0, length, NOISE, start, start + length), "a payload changed");
        lastPoll[peer] = polls;
        received[peer]++;
    }

    @Override
    public void lost(int peer, String reason) {
        require(losses.put(peer, reason) == null, "a peer was lost twice");
    }

    private void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new AssertionError("At rank " + number + ", " + otherwise + "; lost: " + losses);
        }
    }

    @Override
    public void close() {
        try (selector) {
            transport.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
