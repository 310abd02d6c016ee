package dev.tutti.system.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.system.Checkout;
import dev.tutti.system.Command;
import dev.tutti.system.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Launch lines and programs as they are written for Open MPI, on real processes. */
class OpenMpiLaunchIT {
    private static final String PROGRAM = """
            import mpi.*;

            public class Old {
                public static void main(String[] args) throws Exception {
                    boolean early = MPI.isInitialized();
                    String what = MPI.Init(args)[0];
                    int rank = MPI.COMM_WORLD.getRank();
                    if (rank == 1) {
                        switch (what) {
                            case "abort" -> MPI.COMM_WORLD.abort(7);
                            case "fatal" -> MPI.COMM_WORLD.send(new int[1], 1, MPI.INT, 5, 0);
                            case "hang" -> MPI.COMM_WORLD.recv(new int[1], 1, MPI.INT, 0, 0);
                            case "link" -> throw new Exception("wrapped", new NoSuchMethodError("'int mpi.Intracomm.Rank()'"));
                            default -> {}
                        }
                    }
                    int[] sum = {rank + Integer.getInteger("add", 0)};
                    MPI.COMM_WORLD.allReduce(sum, 1, MPI.INT, MPI.SUM);
                    String started = MPI.INFO_ENV.get("command") + " " + MPI.INFO_ENV.get("argv");
                    MPI.Finalize();
                    System.out.println(sum[0] + " " + early + " " + MPI.isFinalized() + " " + started);
                    System.exit(0);
                }
            }
            """;

    @TempDir
    static Path folder;

    @BeforeAll
    static void compile() throws IOException {
        Files.writeString(folder.resolve("Old.java"), PROGRAM);
        tool("mpijavac", "-cp lib.jar -d classes Old.java").run().succeeded();
    }

    private static Command tool(String name, String line) {
        List<Object> words = new ArrayList<>(
                List.of(Checkout.distribution().resolve("mpi-bin").resolve(name)));
        words.addAll(List.of(line.split(" ", -1)));
        return Command.of(words.toArray()).in(folder);
    }

    private static Result run(String what) {
        return tool("mpirun", "-np 2 java -cp classes Old " + what).run();
    }

    @Test
    void aWholeMpirunLineCarriesOver() {
        Result result = tool(
                        "mpirun",
                        "--allow-run-as-root --use-hwthread-cpus --oversubscribe -np 2 --timeout 100 --mca pml ucx -mca btl self,vader"
                                + " --mca shmem posix --prefix /opt/mpi -x ABSENT --map-by ppr:2:node --rank-by slot"
                                + " java -Dadd=10 --add-modules java.sql -classpath mpi.jar Old sum -np")
                .in(folder.resolve("classes"))
                .env("OMPI_MCA_osc", "^ucx")
                .env("OMPI_MCA_coll_tuned_init_tree_fanout", 4)
                .run()
                .succeeded();
        assertThat(result.lines()).containsExactly("21 false true Old sum -np", "21 false true Old sum -np");
        assertThat(result.err())
                .containsOnlyOnce("Ignoring")
                .contains("pml", "shmem", "--prefix /opt/mpi", "-x ABSENT", "OMPI_MCA_osc", "init_tree_fanout");
    }

    @Test
    void programsBetweenColonsFormOneWorld() throws IOException {
        Files.writeString(folder.resolve("Part.java"), """
                public class Part {
                    public static void main(String[] args) throws Exception {
                        mpi.MPI.Init(args);
                        int[] sum = {100};
                        mpi.MPI.COMM_WORLD.allReduce(sum, 1, mpi.MPI.INT, mpi.MPI.SUM);
                        for (String key : "command ompi_num_apps ompi_np ompi_first_rank".split(" ")) {
                            System.out.print(mpi.MPI.INFO_ENV.get(key) + ",");
                        }
                        Object number = mpi.MPI.COMM_WORLD.getAttr(mpi.MPI.APPNUM);
                        mpi.MPI.Finalize();
                        System.out.println(number + System.getenv("ALL") + System.getenv("OWN")
                                + System.getProperty("add") + new java.io.File("Old.class").exists());
                    }
                }
                """);
        Result result = tool(
                        "mpiexec",
                        "-genv ALL a -env OWN b -n 2 java -Dadd=10 -cp classes Old sum : -l -n 1 -wdir classes Part.java")
                .run()
                .succeeded();
        assertThat(result.lines())
                .containsExactlyInAnyOrder(
                        "[0] 121 false true Old sum",
                        "[1] 121 false true Old sum",
                        "[2] Part,2,2 1,0 2,1anullnulltrue");
    }

    @Test
    void abortEndsTheJobWithItsCode() {
        Result result = run("abort").exitedWith(7);
        assertThat(result.err()).contains("MPI_ABORT was invoked on rank 1");
        assertThat(result.out()).isEmpty();
    }

    @Test
    void anErrorEndsTheJobWithItsClassUnlessErrorsReturn() {
        assertThat(run("fatal").exitedWith(6).err())
                .contains("MPI_ERR_RANK: destination: 5 is not", "Old.main(Old.java");
    }

    @Test
    void aJobThatHangsEndsAtItsTimeout() {
        Result result =
                tool("mpirun", "-np 2 --timeout 1 java -cp classes Old hang").run();
        assertThat(result.exitedWith(110).err()).contains("--timeout of 1 s");
    }

    @Test
    void aLinkErrorInPackageMpiNamesTheOtherDialect() {
        assertThat(run("link").exitedWith(1).err()).contains("MPJ Express", "--api mpj");
    }

    @Test
    void anMpiJavaProgramIsRecognisedAndGetsOnlyItsOwnArguments() throws IOException {
        Files.writeString(folder.resolve("Other.java"), """
                public class Other {
                    public static void main(String[] args) {
                        String[] rest = mpi.MPI.Init(args);
                        System.out.println(Worker.size() + " " + String.join(",", args) + " " + String.join(",", rest));
                    }
                }

                class Worker {
                    static int size() {
                        return mpi.MPI.COMM_WORLD.Size();
                    }
                }
                """);
        tool("mpijavac", "-d classes Other.java").run().succeeded();
        for (String program : List.of("java -cp classes Other", "--api mpj -cp classes Other", "Other.java")) {
            assertThat(tool("mpirun", "-np 1 " + program + " 4 b native")
                            .run()
                            .succeeded()
                            .lines())
                    .containsExactly("1 4,b,native 4,b,native");
        }
    }

    @Test
    void mpijavacShowsTheErrorsOfTheProgramsOwnDialect() throws IOException {
        Files.writeString(
                folder.resolve("Typo.java"), "class Typo { int rank = mpi.MPI.COMM_WORLD.Rank(); int size = sise; }");
        assertThat(tool("mpijavac", "-d classes Typo.java").run().exitedWith(1).err())
                .contains("variable sise", "1 error");
    }

    @Test
    void btlChoosesTransportsAndOpenMpisVariablesCountBelowOurs() {
        Result result = Command.tutti("info", "--mca", "btl", "^openib,vader")
                .env("OMPI_MCA_coll_tuned_priority", 41)
                .env("TUTTI_MCA_coll_tuned_priority", 42)
                .env("OMPI_MCA_coll_tuned_bcast_algorithm", 6)
                .env("OMPI_MCA_coll_tuned_init_tree_fanout", 4)
                .run()
                .succeeded();
        assertThat(result.out())
                .contains("^verbs,shm", "TUTTI_MCA_coll_tuned_priority", "OMPI_MCA_coll_tuned_bcast_algorithm")
                .doesNotContain("OMPI_MCA_coll_tuned_priority");
        assertThat(result.err()).contains("Ignoring", "init_tree_fanout");
    }

    @Test
    void aMisspeltParameterOrAnUnfinishedLineIsRefused() {
        assertThat(tool("mpirun", "--mca coll_tuned_priorty 1 java -cp classes Old")
                        .run()
                        .exitedWith(2)
                        .err())
                .contains("Did you mean \"coll_tuned_priority\"");
        assertThat(tool("mpirun", "java -cp").run().exitedWith(2).err()).contains("nothing follows -cp");
    }
}
