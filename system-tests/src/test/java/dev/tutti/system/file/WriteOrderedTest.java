package dev.tutti.system.file;

import static dev.tutti.system.file.FileJobs.fails;
import static dev.tutti.system.file.FileJobs.job;
import static dev.tutti.system.file.FileJobs.names;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Data;
import dev.tutti.FileFailedException.Reason;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WriteOrderedTest {
    @TempDir
    Path folder;

    @Test
    void partsOfAnyLengthFollowInRankOrder() throws IOException {
        int[] cuts = {0, 3, 3, 700_000, 700_001};
        Path file = folder.resolve("out");
        job().execute(4, world -> {
            world.writeOrdered(file, Data.empty());
            assertThat(file).isEmptyFile();
            world.writeOrdered(
                    file,
                    Data.of(IntStream.range(cuts[world.rank()], cuts[world.rank() + 1])
                            .toArray()));
        });
        assertThat(ByteBuffer.wrap(Files.readAllBytes(file))
                        .order(ByteOrder.nativeOrder())
                        .asIntBuffer())
                .isEqualTo(IntBuffer.wrap(IntStream.range(0, 700_001).toArray()));
        assertThat(names(folder)).containsExactly("out");
    }

    @Test
    void aReplacedFileKeepsItsPermissionsAndTheLinksToIt() throws IOException {
        Path file = Files.writeString(folder.resolve("out"), "a longer old text");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("r--------"));
        Path link = Files.createSymbolicLink(folder.resolve("link"), file);
        job().execute(2, world -> world.writeOrdered(link, Data.of(("r" + world.rank()).getBytes(UTF_8))));
        assertThat(link).isSymbolicLink();
        assertThat(file).hasContent("r0r1");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("r--------");
    }

    @Test
    void aFailureOnOneRankIsThrownOnAllAndChangesNothing() throws IOException {
        Path file = Files.writeString(folder.resolve("out"), "old");
        Path other = Files.createDirectory(folder.resolve("other"));
        job().execute(3, world -> {
            boolean last = world.rank() == 2;
            Data part = Data.of(new byte[8]);
            Data freed;
            try (Arena arena = Arena.ofConfined()) {
                freed = Data.of(arena.allocate(8));
            }
            fails(Reason.OTHER, "Rank 2 cannot write " + file, () -> world.writeOrdered(file, last ? freed : part));
            fails(Reason.NOT_SAME, "of rank 2", () -> world.writeOrdered(last ? other.resolve("out") : file, part));
            fails(
                    Reason.NOT_SAME,
                    "writeOrdered(x)",
                    () -> world.writeOrdered(last ? folder.resolve("x") : file, part));
            fails(Reason.NO_SUCH_FILE, "none/out", () -> world.writeOrdered(folder.resolve("none/out"), part));
            fails(Reason.NOT_A_FILE, "not a regular file", () -> world.writeOrdered(other, part));
            world.barrier();
        });
        assertThat(file).hasContent("old");
        assertThat(names(folder)).containsExactly("other", "out");
        assertThat(other).isEmptyDirectory();
    }
}
