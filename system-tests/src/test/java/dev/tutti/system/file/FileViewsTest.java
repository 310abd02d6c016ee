package dev.tutti.system.file;

import static dev.tutti.SharedFile.at;
import static dev.tutti.system.file.FileJobs.job;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.SharedFile;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random views, in every form, against a model that lists each byte's place. */
class FileViewsTest {
    private static final int RANKS = 3;
    private static final int HEADER = 5;

    @TempDir
    Path folder;

    /**
     * One rank's view and access.
     *
     * @param places where the filetype's bytes lie, in packed order
     */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Share(Datatype filetype, int[] places, int offset, int length) {
        int address(int packed) {
            int index = offset + packed;
            return HEADER + index / places.length * (int) filetype.extent() + places[index % places.length];
        }
    }

    @ParameterizedTest
    @CsvSource({"shm, 0, 40", "tcp, 40, 48"})
    void eachByteGoesWhereTheViewSaysAndNoOtherIsTouched(String transport, int firstSeed, int endSeed) {
        job().set("transport", transport).execute(RANKS, world -> {
            for (int seed = firstSeed; seed < endSeed; seed++) {
                check(world, seed);
            }
        });
    }

    private void check(Communicator world, int seed) throws IOException {
        Random random = new Random(seed * 7919L);
        List<Share> shares = shares(random, seed % 20 == 1);
        byte[] old = new byte[random.nextInt(2_000)];
        random.nextBytes(old);
        byte[] expected = old;
        byte[] mine = {};
        for (int rank = 0; rank < RANKS; rank++) {
            Share share = shares.get(rank);
            byte[] bytes = new byte[share.length];
            random.nextBytes(bytes);
            int end = IntStream.range(0, bytes.length).map(share::address).max().orElse(-1) + 1;
            expected = Arrays.copyOf(expected, Math.max(expected.length, end));
            for (int i = 0; i < bytes.length; i++) {
                expected[share.address(i)] = bytes[i];
            }
            mine = rank == world.rank() ? bytes : mine;
        }
        Path path = folder.resolve("file" + seed);
        if (world.rank() == 0) {
            Files.write(path, old);
        }
        try (SharedFile file = world.openFile(path, READ, WRITE)) {
            Share own = shares.get(world.rank());
            file.setView(HEADER, Datatype.BYTE, own.filetype);
            Data data = random.nextBoolean() ? Data.of(mine) : offHeap(mine);
            switch (seed % 4) {
                case 0 -> file.write(at(own.offset), data);
                case 1 -> file.writeAll(at(own.offset), data);
                case 2 -> file.iwrite(at(own.offset), data).await();
                default -> file.iwriteAll(at(own.offset), data).await();
            }
            // Ranks 1 and 2 then read the same bytes, and each rank reads on beyond what was written.
            Share read = shares.get(Math.min(world.rank(), 1));
            file.setView(HEADER, Datatype.BYTE, read.filetype);
            assertThat(Arrays.mismatch(Files.readAllBytes(path), expected))
                    .as("seed " + seed)
                    .isEqualTo(-1);
            byte[] found = new byte[read.length + 300];
            byte[] wanted = new byte[found.length];
            int available = 0;
            for (; available < wanted.length && read.address(available) < expected.length; available++) {
                wanted[available] = expected[read.address(available)];
            }
            long bytes = switch (random.nextInt(4)) {
                case 0 -> file.read(at(read.offset), Data.of(found)).bytes();
                case 1 -> file.iread(at(read.offset), Data.of(found)).await().bytes();
                case 2 -> file.ireadAll(at(read.offset), Data.of(found)).await().bytes();
                default -> file.readAll(at(read.offset), Data.of(found)).bytes();
            };
            assertThat(bytes).as("seed " + seed).isEqualTo(available);
            assertThat(Arrays.mismatch(found, wanted)).as("seed " + seed).isEqualTo(-1);
        }
    }

    /** Deals the blocks of a row to the ranks, and some to none. A large case takes several rounds. */
    private static List<Share> shares(Random random, boolean large) {
        List<List<int[]>> blocks = IntStream.rangeClosed(0, RANKS)
                .<List<int[]>>mapToObj(_ -> new ArrayList<>())
                .toList();
        int row = 0;
        for (int i = 0, count = RANKS + random.nextInt(5); i < count; i++) {
            int length = large ? 500 + random.nextInt(500) : 1 + random.nextInt(12);
            blocks.get(i < RANKS ? i : random.nextInt(RANKS + 1)).add(new int[] {row, length});
            row += length;
        }
        List<Share> shares = new ArrayList<>();
        for (List<int[]> own : blocks.subList(0, RANKS)) {
            if (!large && random.nextInt(10) == 0) {
                Collections.reverse(own);
            }
            int[] places = own.stream()
                    .flatMapToInt(block -> IntStream.range(block[0], block[0] + block[1]))
                    .toArray();
            Datatype filetype = Datatype.indexed(
                    own.stream().mapToInt(block -> block[1]).toArray(),
                    own.stream().mapToInt(block -> block[0]).toArray(),
                    Datatype.BYTE);
            int length = large ? 1_200_000 : random.nextInt(6) == 0 ? 0 : random.nextInt(600);
            shares.add(new Share(Datatype.resized(filetype, 0, row), places, random.nextInt(50), length));
        }
        return shares;
    }

    private static Data offHeap(byte[] bytes) {
        Data data = Data.of(Arena.ofAuto().allocate(bytes.length));
        Data.of(bytes).copyTo(data);
        return data;
    }
}
