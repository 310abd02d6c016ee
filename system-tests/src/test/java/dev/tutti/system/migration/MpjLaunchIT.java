package dev.tutti.system.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.system.Checkout;
import dev.tutti.system.Command;
import dev.tutti.system.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Launch lines and programs as they are written for MPJ Express, on real processes. */
class MpjLaunchIT {
    private static final String PROGRAM = """
            import mpi.*;

            public class Course {
                record Load(int[] values) implements java.io.Serializable {}

                public static void main(String[] args) throws Exception {
                    MPI.Init(args);
                    int rank = MPI.COMM_WORLD.Rank();
                    Load[] load = {new Load(new int[rank == 0 ? 1_000_000 : 0])};
                    if (rank == 0 && args[3].equals("abort")) {
                        MPI.COMM_WORLD.Abort(7);
                    } else if (rank == 0) {
                        MPI.COMM_WORLD.Send(load, 0, 1, MPI.OBJECT, 1, 0);
                        return; // without Finalize
                    }
                    MPI.COMM_WORLD.Recv(load, 0, 1, MPI.OBJECT, 0, 0);
                    MPI.Finalize();
                    System.out.println(String.join(" ", args) + " " + load[0].values.length + System.getProperty("unit"));
                }
            }
            """;

    @TempDir
    Path folder;

    private Result mpjrun(String line) throws IOException {
        Files.writeString(folder.resolve("Course.java"), PROGRAM);
        Path script = Checkout.distribution().resolve("mpi-bin/mpjrun.sh");
        return Command.of(Stream.concat(Stream.of(script), Arrays.stream(line.split(" ", -1)))
                        .toArray())
                .in(folder)
                .run();
    }

    @Test
    void objectsArriveFromARankThatEndsWithoutFinalize() throws IOException {
        Result result = mpjrun("-dev multicore -Dunit=ints -cp mpj.jar Course.java -np 2 go -np");
        assertThat(result.succeeded().lines()).containsExactly("1 2 smpdev go -np 1000000ints");
    }

    @Test
    void abortEndsTheJobWithItsCode() throws IOException {
        assertThat(mpjrun("-np 2 Course.java abort").exitedWith(7).out()).isEmpty();
    }

    @Test
    void aProgramRunInTheOtherDialectIsToldOfTheOption() throws IOException {
        Files.writeString(folder.resolve("Course.java"), PROGRAM);
        assertThat(Command.tutti("run", "Course.java").in(folder).run().err()).contains("--api mpj");
    }

    @Test
    void linesThatCannotCarryOverAreRefused() throws IOException {
        assertThat(mpjrun("-machinesfile missing Course.java").exitedWith(2).err())
                .contains("missing");
        assertThat(mpjrun("-np").exitedWith(2).err()).contains("nothing follows -np");
        assertThat(mpjrun("-debug 8000 Course").exitedWith(2).err()).contains("nothing like -debug");
        assertThat(mpjrun("-np 2").exitedWith(2).err()).contains("no program");
    }
}
