package dev.tutti.runtime.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Rendezvous;
import dev.tutti.runtime.Mutations;
import dev.tutti.runtime.bootstrap.ControlChannel.Kind;
import dev.tutti.runtime.bootstrap.ControlChannel.Note;
import dev.tutti.runtime.progress.Threads;
import dev.tutti.runtime.progress.WaitTimeout;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ControlChannelFuzzTest {
    private static final int SIZE = 3;
    private static final WaitTimeout PATIENCE = new WaitTimeout(0, Duration.ofSeconds(60), Duration.ofDays(1));

    @Test
    void spoiltNotesAreRefusedOrWellFormed() throws IOException {
        Random random = new Random(5);
        int refused = 0;
        int read = 0;
        for (int trial = 0; trial < 20_000; trial++) {
            ControlChannel wire = new ControlChannel(new Recording(Mutations.of(notes(random), random)), SIZE);
            try {
                while (true) {
                    Note note = wire.receive();
                    assertThat(note.rank()).isBetween(0, SIZE - 1);
                    assertThat(note.parts()).hasSize(note.type() == Kind.GATHERED ? SIZE : 1);
                    read++;
                }
            } catch (ProtocolException _) {
                refused++;
            } catch (EOFException _) {
                // All was read, or the last note is cut short.
            }
        }
        assertThat(List.of(refused, read)).allMatch(count -> count > 1_000);
    }

    // A thread of the server that threw would close the connection, and report nothing.
    @Test
    void aRankThatKnowsTheSecretAndSendsSpoiltNotesEndsUpGone() throws IOException {
        Random random = new Random(7);
        for (int trial = 0; trial < 200; trial++) {
            try (CoordinatorServer server = open()) {
                ControlChannel wire = join(server, 1);
                wire.out.write(Mutations.of(notes(random), random));
                wire.out.flush();
                wire.close();
                while (!server.table().isGone(1)) {
                    assertThat(Thread.interrupted()).as("trial %d hangs", trial).isFalse();
                    Threads.pause(1);
                    server.arbiter().tick(100);
                }
            }
        }
    }

    @Test
    void spoiltHandshakesSeatNobodyAndTheRanksStillJoin() throws IOException {
        Random random = new Random(9);
        byte[] hello = new byte[8 + 64];
        hello[7] = SIZE;
        try (CoordinatorServer server = open()) {
            for (int trial = 0; trial < 300; trial++) {
                try (Socket stranger = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
                    stranger.getOutputStream().write(Mutations.of(hello, random));
                    stranger.shutdownOutput();
                    stranger.getInputStream().transferTo(OutputStream.nullOutputStream());
                } catch (SocketException _) {
                    // The server hung up on bytes that it had not read.
                }
            }
            assertThat(server.table().absent()).containsExactly(0, 1, 2);
            join(server, 0).close();
        }
    }

    private static CoordinatorServer open() {
        return new CoordinatorServer(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), SIZE, "secret");
    }

    private static ControlChannel join(CoordinatorServer server, int rank) {
        Rendezvous place = new Rendezvous(rank, SIZE, server.address(), "secret");
        return Admission.seek(place, CoordinatorAddress.parse(place.address()), false, PATIENCE)
                .wire();
    }

    private static byte[] notes(Random random) throws IOException {
        Recording recording = new Recording(new byte[0]);
        ControlChannel wire = new ControlChannel(recording, SIZE);
        for (int i = 0; i < 3; i++) {
            Kind type = Kind.values()[random.nextInt(Kind.values().length)];
            byte[] part = new byte[Long.BYTES * (type == Kind.LEAVE ? SIZE : 1)];
            random.nextBytes(part);
            wire.send(new Note(
                    type, 1 + random.nextInt(SIZE - 1), Collections.nCopies(type == Kind.GATHERED ? SIZE : 1, part)));
        }
        return recording.written.toByteArray();
    }

    private static final class Recording extends Socket {
        final ByteArrayOutputStream written = new ByteArrayOutputStream();
        private final byte[] input;

        Recording(byte[] input) {
            this.input = input;
        }

        @Override
        public InputStream getInputStream() {
            return new ByteArrayInputStream(input);
        }

        @Override
        public OutputStream getOutputStream() {
            return written;
        }

        @Override
        public void setTcpNoDelay(boolean on) {}

        @Override
        public void setKeepAlive(boolean on) {}
    }
}
