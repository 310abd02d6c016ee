package dev.tutti.launcher.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpoolTest {
    private static final int MEMORY = 100_000;
    private static final int FILE = 1_000_003;
    private static final int BLOCK = 64 << 10;

    @TempDir
    Path folder;

    private final Semaphore reads = new Semaphore(0);
    private final List<IOException> failures = new CopyOnWriteArrayList<>();
    private final ByteArrayOutputStream reader = new ByteArrayOutputStream() {
        @Override
        public synchronized void write(byte[] bytes, int offset, int length) {
            reads.acquireUninterruptibly();
            super.write(bytes, offset, length);
        }
    };

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aWriterWaitsOnlyWhenAllRoomIsUsedAndEverythingArrivesInOrder(boolean hasFile) throws Exception {
        Spool spool = new Spool(reader, failures::add, hasFile ? folder : folder.resolve("none"), MEMORY, FILE);
        ByteArrayOutputStream written = new ByteArrayOutputStream();
        FutureTask<Boolean> writing = new FutureTask<>(() -> {
            Random random = new Random(1);
            while (written.size() < 4 * FILE) {
                byte[] bytes = new byte[random.nextInt(9000)];
                random.nextBytes(bytes);
                spool.awaitRoom();
                spool.write(bytes, 0, bytes.length);
                written.writeBytes(bytes);
            }
            return true;
        });
        Thread writer = Thread.ofPlatform().start(writing);
        int room = MEMORY + (hasFile ? FILE : 0);
        while (writer.isAlive() && (writer.getState() != Thread.State.WAITING || written.size() < room - 2 * BLOCK)) {
            Thread.sleep(1);
        }
        assertThat(written.size()).isBetween(room - 2 * BLOCK, room + 2 * BLOCK);
        assertThat(folder).isEmptyDirectory();

        // The reader lags, so that the file stays in use and wraps round.
        while (!writing.isDone()) {
            if (writer.getState() == Thread.State.WAITING && reads.availablePermits() == 0) {
                reads.release(20);
            }
            Thread.sleep(1);
        }
        writing.get();
        reads.release(1_000_000);
        awaitEmpty(spool);
        assertThat(reader.toByteArray()).isEqualTo(written.toByteArray());
        assertThat(failures).isEmpty();
    }

    @Test
    void onceTheLimitIsLiftedNoWriterWaits() throws InterruptedException {
        Spool spool = new Spool(reader, failures::add, folder, 0, 0);
        spool.liftLimit();
        for (int i = 0; i < 5; i++) {
            spool.awaitRoom();
            spool.write(new byte[BLOCK], 0, BLOCK);
        }
        reads.release(1000);
        awaitEmpty(spool);
        assertThat(reader.size()).isEqualTo(5 * BLOCK);
    }

    @Test
    void afterAFailedWriteTheNextIsTried() throws InterruptedException {
        AtomicInteger last = new AtomicInteger();
        OutputStream disk = new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                if (last.getAndSet(value) == 0) {
                    throw new IOException("full");
                }
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                write(bytes[offset]);
            }
        };
        Spool spool = new Spool(disk, failures::add);
        for (byte value = 1; value <= 2; value++) {
            spool.write(new byte[] {value}, 0, 1);
            awaitEmpty(spool);
        }
        assertThat(failures).hasSize(1);
        assertThat(last).hasValue(2);
    }

    private static void awaitEmpty(Spool spool) throws InterruptedException {
        while (!spool.awaitEmpty(100)) {
            Thread.sleep(1);
        }
    }
}
