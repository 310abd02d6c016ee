package mpi;

import static mpi.MPI.COMM_SELF;
import static mpi.MPI.INFO_NULL;
import static mpi.MPI.INT;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Ports and published names, between groups of one job. */
@Tag("slow")
class PortsTest extends Ranked {
    /** Returns the port that a rank opens, with the padding of the array that it travels in. */
    private String portOf(int opener) throws MPIException {
        char[] name = Arrays.copyOf((rank == opener ? Intracomm.openPort() : "").toCharArray(), MPI.MAX_PORT_NAME);
        world.bcast(name, name.length, MPI.CHAR, opener);
        return new String(name);
    }

    @Test
    void twoGroupsMeetAtAPortAndKeepTheirIdentity() throws Exception {
        String port = portOf(2);
        boolean serves = rank % 2 == 0;
        Intracomm half = world.split(rank % 2, rank);
        String own = half.getRank() == 1 ? port : null;
        Intercomm both = serves ? half.accept(own, INFO_NULL, 1) : half.connect(own, INFO_NULL, 1);

        assertThat(Group.translateRanks(both.getRemoteGroup(), new int[] {0, 1}, world.getGroup()))
                .containsExactly(serves ? new int[] {1, 3} : new int[] {0, 2});
        assertThat(Group.compare(both.getGroup(), half.getGroup())).isEqualTo(MPI.IDENT);
        assertThat(both.getRemoteGroup().getRank()).isEqualTo(MPI.UNDEFINED);
        assertThat(both.getErrhandler()).isSameAs(MPI.ERRORS_RETURN);
        assertThat(sum(both, rank)).isEqualTo(serves ? 1 + 3 : 2);

        Intracomm merged = both.merge(serves);
        assertThat(merged.getRank()).isEqualTo(rank / 2 + (serves ? 2 : 0));
        assertThat(Comm.compare(merged, world)).isEqualTo(MPI.SIMILAR);
        both.disconnect();
        assertThat(both.isNull()).isTrue();
        assertThat(sum(merged, 1)).isEqualTo(SIZE);
        merged.disconnect();
        half.free();
        Intracomm.closePort(port);
    }

    @Test
    void aServerThatIsFoundByNameTakesClientsInALoop() throws Exception {
        String port = rank == 0 ? Intracomm.openPort(INFO_NULL) : "";
        if (rank == 0) {
            Intracomm.publishName("squares", INFO_NULL, port);
        }
        world.barrier();
        int rounds = 2;
        for (int call = 0; call < (rank == 0 ? rounds * (SIZE - 1) : rounds); call++) {
            int[] value = {10 * rank + call};
            Intercomm link;
            if (rank == 0) {
                link = COMM_SELF.accept(port, 0);
                link.recv(value, 1, INT, MPI.ANY_SOURCE, 0);
                link.send(new int[] {value[0] * value[0]}, 1, INT, 0, 0);
            } else {
                link = COMM_SELF.connect(Intracomm.lookupName("squares"), 0);
                link.sendRecvReplace(value, 1, INT, 0, 0, 0, 0);
                assertThat(value).containsExactly((10 * rank + call) * (10 * rank + call));
            }
            link.disconnect();
        }
        if (rank == 0) {
            Intracomm.unpublishName("squares", port);
            Intracomm.closePort(port);
        }
        world.barrier();
        fails(MPI.ERR_NAME, () -> Intracomm.lookupName("squares", INFO_NULL));
    }

    @Test
    void ranksJoinOneByOneUntilTheyAreTheWorldAgain() throws Exception {
        String port = portOf(0);
        Intracomm joined = COMM_SELF.dup();
        joined.setErrhandler(MPI.ERRORS_RETURN);
        for (int newest = 1; newest < SIZE; newest++) {
            if (rank <= newest) {
                Intercomm link = rank == newest ? joined.connect(port, 0) : joined.accept(port, 0);
                joined.free();
                joined = link.merge(rank == newest);
                link.free();
            }
            world.barrier();
        }
        assertThat(Comm.compare(joined, world)).isEqualTo(MPI.CONGRUENT);
        assertThat(sum(joined, rank)).isEqualTo(6);
        joined.disconnect();
        Intracomm.closePort(port);
    }

    @Test
    void aNameMayBePublishedAgainOnlyForTheSamePort() throws Exception {
        Intracomm.publishName("shared", "one port");
        fails(MPI.ERR_SERVICE, () -> Intracomm.publishName("shared", "another port"));
        assertThat(Intracomm.lookupName("shared")).isEqualTo("one port");
        world.barrier();
        Intracomm.unpublishName("shared", "one port");
        world.barrier();
        fails(MPI.ERR_NAME, () -> Intracomm.lookupName("shared"));
        fails(MPI.ERR_ARG, () -> Intracomm.lookupName(null));
    }

    @Test
    void whatIsWrongAtTheRootFailsTheCallOnAllRanksAndTheyGoOn() throws Exception {
        String closed = portOf(0);
        Intracomm.closePort(closed);
        fails(MPI.ERR_PORT, () -> world.accept(closed, 0));
        fails(MPI.ERR_PORT, () -> world.connect(closed, 1));
        fails(MPI.ERR_PORT, () -> world.connect("no port", 0));
        fails(rank == 3 ? MPI.ERR_ARG : MPI.ERR_PORT, () -> world.connect(null, 3));
        fails(MPI.ERR_ARG, () -> world.accept(closed, SIZE));
        fails(rank == 0 ? MPI.ERR_ARG : MPI.ERR_SPAWN, () -> world.spawn("java", null, -1, null, 0, null));

        // This job has no launcher.
        int[] codes = new int[2];
        fails(MPI.ERR_SPAWN, () -> world.spawn("java", new String[] {"Main"}, 2, INFO_NULL, 0, codes));
        assertThat(codes).containsOnly(MPI.ERR_SPAWN);
        assertThat(sum(world, 1)).isEqualTo(SIZE);
    }
}
