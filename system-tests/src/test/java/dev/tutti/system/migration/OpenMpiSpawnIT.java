package dev.tutti.system.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.system.Checkout;
import dev.tutti.system.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A program for Open MPI that spawns itself. */
@Tag("slow")
class OpenMpiSpawnIT {
    private static final String PROGRAM = """
            import java.util.Arrays;
            import mpi.*;

            public class Family {
                public static void main(String[] args) throws Exception {
                    MPI.Init(args);
                    Intercomm parent = Intercomm.getParent();
                    if (parent.isNull()) {
                        spawn(MPI.COMM_WORLD, MPI.COMM_WORLD.getRank());
                    } else if (args[0].equals("server")) {
                        serve(parent);
                    } else {
                        help(parent, MPI.COMM_WORLD, args[0]);
                    }
                    MPI.Finalize();
                }

                static void spawn(Intracomm world, int rank) throws Exception {
                    world.setErrhandler(MPI.ERRORS_RETURN);
                    int[] codes = {-1, -1, -1};
                    try {
                        world.spawn("java", new String[] {"Missing"}, 1, MPI.INFO_NULL, 0, codes);
                    } catch (MPIException e) {
                        say("missing", e.getErrorClass() == MPI.ERR_SPAWN, codes[0] == MPI.ERR_SPAWN);
                    }
                    Intercomm server = world.spawn("java", new String[] {"Family", "server"}, 1, MPI.INFO_NULL, 0, null);
                    server.barrier();

                    Info inFolder = new Info();
                    inFolder.set("wdir", "work");
                    String[][] argv = {{"-Dgift=7", "Family", "a"}, {"b"}};
                    Arrays.fill(codes, -1);
                    Intercomm children = rank == 1
                            ? world.spawnMultiple(new String[] {"java", "Family"}, argv, new int[] {1, 1},
                                    new Info[] {MPI.INFO_NULL, inFolder}, 1, codes)
                            : world.spawnMultiple(null, null, null, null, 1, codes);
                    children.bcast(new int[] {42}, 1, MPI.INT, rank == 0 ? MPI.ROOT : MPI.PROC_NULL);
                    say("parent", rank, Arrays.toString(codes), together(children, world, false));
                    children.disconnect();
                    server.disconnect();
                }

                /** It finalizes while its parents still wait to disconnect. */
                static void serve(Intercomm parent) throws Exception {
                    String port = Intracomm.openPort();
                    Intracomm.publishName("server", port);
                    parent.barrier();
                    Intercomm clients = MPI.COMM_WORLD.accept(port, 0);
                    say("served", clients.getRemoteSize(), Group.compare(clients.getRemoteGroup(), parent.getRemoteGroup()) == MPI.UNEQUAL);
                    clients.disconnect();
                }

                static void help(Intercomm parent, Intracomm world, String name) throws Exception {
                    int[] told = {0};
                    parent.bcast(told, 1, MPI.INT, 0);
                    say("child", name, world.getGroup().getRank(), world.getAttr(MPI.APPNUM), parent.getName(), told[0],
                            Integer.getInteger("gift"), new java.io.File("marker").exists(),
                            world.getAttr(MPI.UNIVERSE_SIZE), together(parent, world, true));
                    world.connect(Intracomm.lookupName("server"), 0).disconnect();
                    parent.disconnect();
                    say("orphan", Intercomm.getParent().isNull());
                }

                /** Returns the other side's ranks, this one's in the merged group, and the sum of theirs there. */
                static String together(Intercomm both, Intracomm world, boolean high) throws Exception {
                    int[] theirs = new int[both.getRemoteSize()];
                    both.allGather(new int[] {world.getRank()}, 1, MPI.INT, theirs, 1, MPI.INT);
                    Intracomm all = both.merge(high);
                    Intercomm again = all.createIntercomm(world, 0, high ? 0 : 2, 5);
                    int[] sum = {0};
                    again.allReduce(new int[] {all.getRank()}, sum, 1, MPI.INT, MPI.SUM);
                    String text = Arrays.toString(theirs) + " " + all.getGroup().getRank() + " " + sum[0] + " "
                            + (Comm.compare(again, both) == MPI.CONGRUENT);
                    again.free();
                    all.free();
                    return text;
                }

                static void say(Object... words) {
                    System.out.println(String.join(" ", Arrays.stream(words).map(String::valueOf).toList()));
                }
            }
            """;

    @Test
    void parentsAndChildrenShareCollectivesGroupsAndNames(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("Family.java"), PROGRAM);
        Files.createFile(Files.createDirectory(folder.resolve("work")).resolve("marker"));
        Path mpirun = Checkout.distribution().resolve("mpi-bin/mpirun");
        assertThat(Command.of(mpirun, "--host", "localhost:9", "-np", 2, "Family.java")
                        .cached()
                        .in(folder)
                        .run()
                        .succeeded()
                        .lines())
                .containsExactlyInAnyOrder(
                        "missing true true",
                        "missing true true",
                        "parent 0 [0, 0, -1] [0, 1] 0 5 true",
                        "parent 1 [0, 0, -1] [0, 1] 1 5 true",
                        "child a 0 0 MPI_COMM_PARENT 42 7 false 9 [0, 1] 2 1 true",
                        "child b 1 1 MPI_COMM_PARENT 42 null true 9 [0, 1] 3 1 true",
                        "served 2 true",
                        "orphan true",
                        "orphan true");
    }
}
