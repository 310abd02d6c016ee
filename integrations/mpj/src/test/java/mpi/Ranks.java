package mpi;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Tutti;

/** Runs a program with a thread for each rank, each with a world of its own in place of {@link MPI#COMM_WORLD}. */
final class Ranks {
    private Ranks() {}

    interface Program {
        void run(Intracomm world, int rank) throws Exception;
    }

    static void run(int ranks, Program program) {
        Tutti.builder().set("job_timeout", "100s").execute(ranks, world -> {
            RankResources resources = new RankResources(world);
            program.run(new Intracomm(new CommDelegate(resources, world)), world.rank());
            resources.awaitOthers();
        });
    }

    static int[] ints(int... values) {
        return values;
    }

    static void refused(String because, Runnable call) {
        assertThatThrownBy(call::run).isInstanceOf(MPIException.class).hasMessageContaining(because);
    }
}
