package mpi;

import static mpi.Ranks.ints;
import static mpi.Ranks.refused;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ObjectsTest {
    record Particle(String name, List<Double> place, java.math.BigInteger mass) implements Serializable {}

    private static Object echo(Intracomm world, Object sent) {
        Object[] buffer = {sent};
        world.Sendrecv_replace(buffer, 0, 1, MPI.OBJECT, 0, 0, 0, 0);
        return buffer[0];
    }

    @Test
    void aProgramsClassesAndTheJdksValuesPassTheFilter() {
        Ranks.run(1, (world, _) -> {
            for (Object sent : List.of(
                    new Particle("p", List.of(1.0), java.math.BigInteger.TEN),
                    new HashMap<>(Map.of("a", java.time.Duration.ZERO)),
                    new ArrayList<>(Collections.nCopies(5, 'c')),
                    new double[][] {{1}, {2, 3}})) {
                assertThat(echo(world, sent)).isEqualTo(sent).isNotSameAs(sent);
            }
        });
    }

    @Test
    void theFilterNamesWhatItRefusesAndHowToAllowIt() {
        Ranks.run(
                1,
                (world, _) -> refused(
                        "refuses javax.naming.CompositeName. To allow it",
                        () -> echo(world, new javax.naming.CompositeName())));
    }

    @Test
    void anArrayThatIsLongerThanItsMessageIsNotAllocated() {
        byte[] bytes = Serialization.CODEC.encode(new Object[] {new long[0]});
        ByteBuffer.wrap(bytes).putInt(bytes.length - Integer.BYTES, 1 << 30);
        refused("an array of 1073741824", () -> Serialization.CODEC.decode(bytes));
    }

    @Test
    void classesAreFoundByTheThreadsLoader() {
        List<String> asked = new ArrayList<>();
        Thread.currentThread().setContextClassLoader(new ClassLoader(getClass().getClassLoader()) {
            @Override
            public Class<?> loadClass(String name) throws ClassNotFoundException {
                asked.add(name);
                return super.loadClass(name);
            }
        });
        try {
            Serialization.CODEC.decode(
                    Serialization.CODEC.encode(new Object[] {new Particle("", List.of(), java.math.BigInteger.ONE)}));
        } finally {
            Thread.currentThread().setContextClassLoader(getClass().getClassLoader());
        }
        assertThat(asked).contains(Particle.class.getName());
    }

    @Test
    void aProbeCountsRowsAndTheReceiveFillsNoMore() {
        Ranks.run(2, (world, rank) -> {
            if (rank == 0) {
                world.Send(new int[][] {{0}, {1, 2}, null}, 1, 2, MPI.OBJECT, 1, 4);
                return;
            }
            assertThat(world.Probe(0, 4).Get_count(MPI.OBJECT)).isEqualTo(2);
            int[][] rows = {{7}, {7}, {7}, {7}};
            assertThat(world.Recv(rows, 1, 9, MPI.OBJECT, 0, 4).count).isEqualTo(2);
            assertThat(rows).isEqualTo(new int[][] {{7}, {1, 2}, null, {7}});
        });
    }

    @Test
    void manyLongObjectsCrossWhileBothRanksSendAndAreAwaitedBackwards() {
        Ranks.run(2, (world, rank) -> {
            int[][] rows = new int[300][];
            Request[] receives = new Request[rows.length];
            Arrays.setAll(receives, i -> world.Irecv(rows, i, 1, MPI.OBJECT, MPI.ANY_SOURCE, MPI.ANY_TAG));
            for (int i = 0; i < rows.length; i++) {
                world.Send(new int[][] {new int[100 * i]}, 0, 1, MPI.OBJECT, 1 - rank, i);
            }
            for (int i = rows.length - 1; i >= 0; i--) {
                assertThat(receives[i].Wait().tag).isEqualTo(i);
                assertThat(rows[i].length).isEqualTo(100 * i);
            }
        });
    }

    @Test
    void objectsThatAreNotReceivedYetHoldUpNoLaterMessage() {
        Ranks.run(2, (world, rank) -> {
            byte[][] row = {new byte[30_000]};
            for (int i = 0; i < 200; i++) {
                if (rank == 0) {
                    row[0][0] = (byte) i;
                    world.Isend(row, 0, 1, MPI.OBJECT, 1, i).Free();
                } else {
                    world.Recv(row, 0, 1, MPI.OBJECT, 0, 199 - i);
                    assertThat(row[0][0]).isEqualTo((byte) (199 - i));
                }
            }
        });
    }

    @Test
    void objectsThatLieWhollyBelowTheirOffsetAreReduced() {
        Ranks.run(2, (world, rank) -> {
            Datatype below = Datatype.Hindexed(new int[] {1}, new int[] {-3}, MPI.OBJECT);
            below.Commit();
            User_function join = new User_function() {
                @Override
                public void Call(Object in, int inOffset, Object inOut, int inOutOffset, int count, Datatype type) {
                    ((String[]) inOut)[inOutOffset - 3] =
                            ((String[]) in)[inOffset - 3] + ((String[]) inOut)[inOutOffset - 3];
                }
            };
            String[] all = new String[4];
            world.Allreduce(new String[] {"" + rank, "", "", ""}, 3, all, 3, 1, below, new Op(join, false));
            assertThat(all).containsExactly("01", null, null, null);
        });
    }

    @Test
    void mistakesWithObjectsAreNamed() {
        Ranks.run(1, (world, _) -> {
            refused("java.lang.Object must implement Serializable", () -> echo(world, new Object()));
            refused("needs Object[]", () -> world.Send(ints(1), 0, 1, MPI.OBJECT, 0, 0));
            refused("do not lie within", () -> world.Send(new String[1], 0, 2, MPI.OBJECT, 0, 0));
            refused(
                    "cannot hold",
                    () -> world.Sendrecv(
                            new String[] {""}, 0, 1, MPI.OBJECT, 0, 0, new Integer[1], 0, 1, MPI.OBJECT, 0, 0));
            refused(
                    "holds primitives",
                    () -> world.Sendrecv(ints(1), 0, 1, MPI.INT, 0, 0, new Object[1], 0, 1, MPI.OBJECT, 0, 0));
            refused(
                    "holds INT",
                    () -> world.Sendrecv(new String[4], 0, 4, MPI.OBJECT, 0, 0, new int[9], 0, 9, MPI.INT, 0, 0));
            refused(
                    "holds BOOLEAN",
                    () -> world.Sendrecv(
                            new String[1], 0, 1, MPI.OBJECT, 0, 0, new boolean[99], 0, 99, MPI.BOOLEAN, 0, 0));
            refused("User_function", () -> world.Allreduce(new String[1], 0, new String[1], 0, 1, MPI.OBJECT, MPI.SUM));
        });
    }

    @Test
    void objectsAreSentFromABufferThatOverlapsItselfButNotReceivedIntoOne() {
        Datatype twice = Datatype.Indexed(ints(1, 1), ints(0, 0), MPI.OBJECT);
        Ranks.run(2, (world, rank) -> {
            Object[] own = {"a"};
            Object[] room = new Object[2];
            refused("overlaps itself", () -> world.Recv(room, 0, 1, twice, rank, 0));
            refused(
                    "overlaps itself",
                    () -> world.Allgatherv(own, 0, 1, MPI.OBJECT, room, 0, ints(1, 1), ints(1, 1), MPI.OBJECT));
            assertThat(room).containsOnlyNulls();
            world.Sendrecv(own, 0, 1, twice, rank, 0, room, 0, 2, MPI.OBJECT, rank, 0);
            assertThat(room).containsExactly("a", "a");
        });
    }
}
