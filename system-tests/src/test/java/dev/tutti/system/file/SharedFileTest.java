package dev.tutti.system.file;

import static dev.tutti.Datatype.INT;
import static dev.tutti.SharedFile.Pointer.INDIVIDUAL;
import static dev.tutti.SharedFile.Pointer.SHARED;
import static dev.tutti.SharedFile.at;
import static dev.tutti.system.file.FileJobs.fails;
import static dev.tutti.system.file.FileJobs.job;
import static dev.tutti.system.file.FileJobs.names;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.BadArgumentException;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.FileFailedException.Reason;
import dev.tutti.Request;
import dev.tutti.SharedFile;
import dev.tutti.SharedFile.Whence;
import dev.tutti.Tutti;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SharedFileTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void writesThatWereStartedEndEvenIfTheJobClosesWithTheFileOpen(boolean collective) throws IOException {
        Path out = folder.resolve("unclosed");
        byte[] block = new byte[1 << 18];
        Arrays.fill(block, (byte) 7);
        Tutti.builder().execute(2, world -> {
            SharedFile file = world.openFile(out, CREATE, WRITE);
            for (long i = world.rank(); i < 40; i += 2) {
                var _ = collective
                        ? file.iwriteAll(at(i * block.length), Data.of(block))
                        : file.iwrite(at(i * block.length), Data.of(block));
            }
        });
        byte[] expected = new byte[40 * block.length];
        Arrays.fill(expected, (byte) 7);
        assertThat(Arrays.mismatch(Files.readAllBytes(out), expected)).isEqualTo(-1);
    }

    private Path path;

    @BeforeEach
    void nameTheFile() {
        path = folder.resolve("file");
    }

    private static Data text(String text) {
        return Data.of(text.getBytes(UTF_8));
    }

    /** Linux counts each thread's writing system calls. */
    private static long writeCalls() throws IOException {
        return Long.parseLong(
                Files.readString(Path.of("/proc/thread-self/io")).replaceAll("(?s).*syscw: (\\d+).*", "$1"));
    }

    @Test
    void aCollectiveWriteOfColumnsIsGatheredIntoFewWrites() {
        int rows = 100_000;
        job().execute(3, world -> {
            try (SharedFile file = world.openFile(path, CREATE, READ, WRITE)) {
                int[] sizes = {rows, 3};
                int[] starts = {0, world.rank()};
                file.setView(
                        0, INT, Datatype.subarray(sizes, new int[] {rows, 1}, starts, Datatype.Order.ROW_MAJOR, INT));
                int[] column = IntStream.range(0, rows)
                        .map(row -> 3 * row + world.rank())
                        .toArray();
                long before = writeCalls();
                file.writeAll(INDIVIDUAL, Data.of(column));
                // Waking a sleeping peer is a write too.
                assertThat(writeCalls() - before).isLessThan(rows / 100);
                file.setView(0, INT, INT);
                int[] all = new int[3 * rows];
                file.read(at(0), Data.of(all));
                assertThat(all).isEqualTo(IntStream.range(0, 3 * rows).toArray());
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void theSharedPointerGivesEachWriteAPlaceOfItsOwnAlsoAfterRankZeroIsDone(String transport) throws IOException {
        Files.writeString(path, "old\n");
        job().set("transport", transport).execute(3, world -> {
            try (SharedFile log = world.openFile(path, APPEND)) {
                assertThat(log.position(INDIVIDUAL)).isEqualTo(4);
                log.writeAll(SHARED, text("#".repeat(world.rank()) + "\n"));
                List<Request> requests = new ArrayList<>();
                for (int i = 0; i < 20 * world.rank(); i += 2) {
                    requests.add(log.iwrite(SHARED, text(world.rank() + ":" + i + "\n")));
                    log.write(SHARED, text(world.rank() + ":" + (i + 1) + "\n"));
                }
                Request.awaitAll(requests);
            }
            List<String> lines = Files.readAllLines(path);
            assertThat(lines).hasSize(64).startsWith("old", "", "#", "##");
            assertThat(lines.stream().filter(line -> line.startsWith(world.rank() + ":")))
                    .containsExactlyElementsOf(IntStream.range(0, 20 * world.rank())
                            .mapToObj(i -> world.rank() + ":" + i)
                            .toList());
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void inAtomicModeNoReadSeesPartsOfTwoWrites(String transport) {
        job().set("transport", transport).execute(3, world -> {
            try (SharedFile file = world.openFile(path, CREATE, READ, WRITE)) {
                file.setView(0, INT, Datatype.resized(INT, 0, 8));
                file.setAtomic(true);
                int[] values = new int[200];
                for (int turn = 0; turn < 20; turn++) {
                    Arrays.fill(values, 3 * turn + world.rank());
                    if (turn % 5 == 0) {
                        file.writeAll(at(0), Data.of(values));
                    } else {
                        file.write(at(0), Data.of(values));
                    }
                    file.read(at(0), Data.of(values));
                    assertThat(values).containsOnly(values[0]);
                }
            }
        });
    }

    @Test
    void pointersAndSizesCountAsMpiSays() throws IOException {
        Files.writeString(path, "x".repeat(100));
        job().execute(2, world -> {
            try (SharedFile file = world.openFile(path, READ, WRITE, TRUNCATE_EXISTING, DELETE_ON_CLOSE)) {
                assertThat(file.size()).isZero();
                // Its ints start at the bytes 10, 14, 26, 30, 42 and so on.
                file.setView(10, INT, Datatype.resized(Datatype.contiguous(2, INT), 0, 16));
                file.setSize(27);
                file.seek(INDIVIDUAL, 0, Whence.END);
                file.seek(SHARED, -1, Whence.END);
                assertThat(List.of(file.position(INDIVIDUAL), file.position(SHARED), file.byteOffset(3)))
                        .containsExactly(3L, 2L, 30L);
                file.writeAll(at(world.rank()), Data.of(new int[] {7 + world.rank()}));
                file.preallocate(5);
                assertThat(file.size()).isEqualTo(27);
                file.preallocate(34);
                int[] read = {-1, -1, -1, -1, -1};
                file.seek(INDIVIDUAL, -3, Whence.CURRENT);
                assertThat(file.read(INDIVIDUAL, Data.of(read)).count(INT)).isEqualTo(4);
                assertThat(read).containsExactly(7, 8, 0, 0, -1);
                assertThat(file.position(INDIVIDUAL)).isEqualTo(5);
            }
            assertThat(path).doesNotExist();
        });
    }

    @Test
    void aPendingCollectiveHoldsUpNoIndependentCallAndKeepsItsTurn() {
        job().execute(2, world -> {
            try (SharedFile file = world.openFile(path, CREATE, WRITE)) {
                if (world.rank() == 1) {
                    world.recv(Data.empty(), 0, 0);
                }
                Request first = file.iwriteAll(SHARED, text(world.rank() == 0 ? "a" : "b"));
                if (world.rank() == 0) {
                    file.iwrite(at(4), text("e")).future().join();
                    world.send(Data.empty(), 1, 0);
                }
                file.writeAll(SHARED, text(world.rank() == 0 ? "c" : "d"));
                assertThat(first.test()).isTrue();
            }
        });
        assertThat(path).hasContent("abcde");
    }

    @Test
    void anInterruptClosesNothingUnlessItEndsAWait() {
        job().execute(2, world -> {
            SharedFile file = world.openFile(path, CREATE, READ, WRITE);
            Thread.currentThread().interrupt();
            file.write(at(world.rank()), text("x"));
            assertThat(file.read(at(world.rank()), Data.of(new byte[1])).bytes())
                    .isOne();
            assertThat(Thread.interrupted()).isTrue();
            file.sync();
            if (world.rank() == 0) {
                Request lonely = file.iwriteAll(at(0), text("y"));
                Thread.currentThread().interrupt();
                assertThatThrownBy(lonely::await).hasMessageContaining("interrupted");
                assertThat(Thread.interrupted()).isTrue();
            }
            world.barrier();
            assertThatThrownBy(file::close).hasMessageContaining("interrupted");
        });
        assertThat(path).hasContent("xx");
    }

    @Test
    void aFailedOpeningIsAnErrorOnEveryRankAndChangesNothing() throws IOException {
        Files.writeString(path, "kept");
        Path twin = Files.writeString(folder.resolve("twin"), "kept");
        Path none = folder.resolve("none");
        job().execute(3, world -> {
            boolean last = world.rank() == 2;
            fails(Reason.NO_SUCH_FILE, "none", () -> world.openFile(none));
            fails(Reason.ALREADY_EXISTS, "Rank 0", () -> world.openFile(path, CREATE_NEW, WRITE));
            fails(Reason.NOT_SAME, "two files", () -> world.openFile(last ? twin : path, WRITE, TRUNCATE_EXISTING));
            fails(Reason.NOT_SAME, "does not", () -> world.openFile(last ? folder.resolve("x") : none, CREATE, WRITE));
            fails(Reason.NOT_SAME, "[WRITE]", () -> world.openFile(path, last ? WRITE : READ));
        });
        assertThat(path).hasContent("kept");
        assertThat(names(folder)).containsExactly("file", "twin");
    }

    @Test
    void aFailedWriteThatNobodyAwaitsIsThrownBySyncOrClose() {
        job().execute(2, world -> {
            Data freed;
            try (Arena arena = Arena.ofShared()) {
                freed = Data.of(arena.allocate(8));
            }
            Data part = world.rank() == 1 ? freed : text("x");
            SharedFile file = world.openFile(path, CREATE, WRITE);
            var _ = file.iwrite(at(0), part);
            fails(Reason.OTHER, "Rank 1 cannot write", file::sync);
            file.sync();
            var _ = file.iwriteAll(at(0), part);
            fails(Reason.OTHER, "Rank 1 cannot write", file::close);
        });
    }

    @Test
    void aLinkToAFileThatIsYetToBeMadeIsFollowed() throws IOException {
        Path opened = Files.createSymbolicLink(folder.resolve("opened"), Path.of("file"));
        Path ordered = Files.createSymbolicLink(folder.resolve("ordered"), Path.of("parts"));
        job().execute(2, world -> {
            fails(Reason.ALREADY_EXISTS, "Rank 0", () -> world.openFile(opened, CREATE_NEW, WRITE));
            try (SharedFile file = world.openFile(opened, CREATE, WRITE)) {
                file.writeAll(SHARED, text("a"));
            }
            world.writeOrdered(ordered, text("b"));
        });
        assertThat(path).hasContent("aa");
        assertThat(folder.resolve("parts")).hasContent("bb");
        assertThat(ordered).isSymbolicLink();
    }

    @Test
    void ranksThatDisagreeOnACallAreToldSo() {
        job().execute(3, world -> {
            SharedFile file = world.openFile(path, CREATE, WRITE);
            ThrowingCallable call = world.rank() == 1 ? file::close : () -> file.writeAll(at(0), text("x"));
            fails(Reason.NOT_SAME, "1 called close", call);
            fails(Reason.NOT_SAME, "1 called close", file::sync);
        });
        assertThat(path).isEmptyFile();
    }

    @Test
    void aBadArgumentChangesNothing() {
        job().execute(1, world -> {
            refused("options", () -> world.openFile(path, CREATE));
            SharedFile file = world.openFile(path, CREATE, READ, WRITE, DELETE_ON_CLOSE);
            refused("displacement", () -> file.setView(-1, INT, INT));
            refused("filetype", () -> file.setView(0, INT, Datatype.SHORT));
            file.setView(0, INT, Datatype.resized(Datatype.contiguous(2, INT), 0, 4));
            refused("data", () -> file.write(INDIVIDUAL, Data.of(new int[4])));
            refused("data", () -> file.write(SHARED, text("x")));
            refused("offset", () -> file.read(at(-1), Data.empty()));
            refused("offset", () -> file.write(at(Long.MAX_VALUE / 3), Data.of(new int[1])));
            refused("offset", () -> file.seek(SHARED, -1, Whence.CURRENT));
            try (Arena arena = Arena.ofConfined()) {
                refused("data", () -> file.iread(INDIVIDUAL, Data.of(arena.allocate(4))));
            }
            assertThat(List.of(file.size(), file.position(INDIVIDUAL), file.position(SHARED)))
                    .containsOnly(0L);
        });
        // The end of the job has closed it.
        assertThat(path).doesNotExist();
    }

    private static void refused(String argument, ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOf(BadArgumentException.class).hasMessageStartingWith(argument);
    }
}
