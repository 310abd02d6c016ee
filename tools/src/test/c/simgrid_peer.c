/* Prints the simulated nanoseconds of one collective under smpirun, for each block size: COLLECTIVE BYTES... */
#include <mpi.h>
#include <simgrid/actor.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void call(const char *name, double *in, double *out, int count, int *counts) {
    MPI_Comm all = MPI_COMM_WORLD;
    if (!strcmp(name, "barrier")) MPI_Barrier(all);
    else if (!strcmp(name, "bcast")) MPI_Bcast(in, count, MPI_DOUBLE, 0, all);
    else if (!strcmp(name, "reduce")) MPI_Reduce(in, out, count, MPI_DOUBLE, MPI_SUM, 0, all);
    else if (!strcmp(name, "allreduce")) MPI_Allreduce(in, out, count, MPI_DOUBLE, MPI_SUM, all);
    else if (!strcmp(name, "reduce_scatter")) MPI_Reduce_scatter(in, out, counts, MPI_DOUBLE, MPI_SUM, all);
    else if (!strcmp(name, "gather")) MPI_Gather(in, count, MPI_DOUBLE, out, count, MPI_DOUBLE, 0, all);
    else if (!strcmp(name, "scatter")) MPI_Scatter(in, count, MPI_DOUBLE, out, count, MPI_DOUBLE, 0, all);
    else if (!strcmp(name, "allgather")) MPI_Allgather(in, count, MPI_DOUBLE, out, count, MPI_DOUBLE, all);
    else if (!strcmp(name, "alltoall")) MPI_Alltoall(in, count, MPI_DOUBLE, out, count, MPI_DOUBLE, all);
    else MPI_Abort(all, 2);
}

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int i = 2; i < argc; i++) {
        int count = atoi(argv[i]) / (int) sizeof(double);
        size_t room = ((size_t) count + 1) * size * sizeof(double);
        /* The contents do not matter, so the ranks need no memory of their own. */
        double *in = SMPI_SHARED_MALLOC(room);
        double *out = SMPI_SHARED_MALLOC(room);
        int *counts = malloc(size * sizeof(int));
        for (int r = 0; r < size; r++) counts[r] = count;

        /* Ranks leave a barrier at different times, so they sleep until the same simulated second instead. */
        double start = 100.0 * (i - 1);
        sg_actor_sleep_for(start - MPI_Wtime());
        call(argv[1], in, out, count, counts);
        printf("%s %.3f\n", argv[i], (MPI_Wtime() - start) * 1e9);

        free(counts);
        SMPI_SHARED_FREE(in);
        SMPI_SHARED_FREE(out);
    }
    MPI_Finalize();
    return 0;
}
