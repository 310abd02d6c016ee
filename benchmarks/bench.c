/* "tutti bench" for a native MPI: the same buffers, method, checks and CSV. See BenchMain.java and its workloads.
 *
 *     mpirun -n 2 ./bench COLLECTIVE WARMUP_MILLISECONDS MEASURED_MILLISECONDS BYTES...
 *     mpirun -n 2 ./bench --turns FOLDER       (takes orders from benchmarks/compare: see Turns.java)
 */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#if defined OPEN_MPI && OMPI_MAJOR_VERSION < 5
#include <mpi-ext.h>
#define MPI_Allreduce_init MPIX_Allreduce_init
#define MPI_Bcast_init MPIX_Bcast_init
#endif

enum {
    PINGPONG, BARRIER, BCAST, REDUCE, ALLREDUCE, GATHER, SCATTER, ALLGATHER, ALLTOALL, STRIDED,
    GATHERV, SCATTERV, ALLGATHERV, ALLTOALLV, REDUCE_SCATTER, SCAN, NEIGHBOR_ALLTOALL,
    IBCAST, IALLREDUCE, PERSISTENT_BCAST, PERSISTENT_ALLREDUCE, DUP,
    PUT, GET, FETCH_AND_OP, OPERATIONS
};
static const char *const NAMES[OPERATIONS] = {
    "pingpong", "barrier", "bcast", "reduce", "allreduce", "gather", "scatter", "allgather", "alltoall",
    "alltoall_strided", "gatherv", "scatterv", "allgatherv", "alltoallv", "reduce_scatter", "scan", "neighbor_alltoall",
    "ibcast", "iallreduce", "persistent_bcast", "persistent_allreduce", "dup", "put", "get", "fetch_and_op"};
enum { BATCHES = 16, WAKING = 4, PAGE = 4096 };
static const double UNTOUCHED = -1;

static int rank, size, operation, count, stride;
static double *input, *output;
static long input_length, output_length;
static int *counts, *offsets;
static MPI_Comm line;
static MPI_Request request;
static MPI_Datatype strided;
static MPI_Win window;
static int64_t *longs, *exposed;

#ifdef NEVER_YIELD
/* MPICH calls this whenever it has to wait for a message, which can cost more than the message. */
int sched_yield(void) { return 0; }
#endif

static void fail(const char *message) {
    fprintf(stderr, "bench: %s\n", message);
    MPI_Abort(MPI_COMM_WORLD, 2);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    static time_t origin; /* keeps nanoseconds exact in a double */
    if (!origin) origin = time.tv_sec;
    return (time.tv_sec - origin) * 1e9 + time.tv_nsec;
}

static double over_ranks(double value, MPI_Op op) {
    double result;
    MPI_Allreduce(&value, &result, 1, MPI_DOUBLE, op, MPI_COMM_WORLD);
    return result;
}

static void call(void) {
    MPI_Comm world = MPI_COMM_WORLD, duplicate;
    switch (operation) {
    case PINGPONG:
        if (rank == 0) {
            MPI_Send(input, count, MPI_DOUBLE, 1, 0, world);
            MPI_Recv(output, count, MPI_DOUBLE, 1, 0, world, MPI_STATUS_IGNORE);
        } else if (rank == 1) {
            MPI_Recv(output, count, MPI_DOUBLE, 0, 0, world, MPI_STATUS_IGNORE);
            MPI_Send(input, count, MPI_DOUBLE, 0, 0, world);
        }
        break;
    case BARRIER: MPI_Barrier(world); break;
    case BCAST: MPI_Bcast(rank == 0 ? input : output, count, MPI_DOUBLE, 0, world); break;
    case REDUCE: MPI_Reduce(input, output, count, MPI_DOUBLE, MPI_SUM, 0, world); break;
    case ALLREDUCE: MPI_Allreduce(input, output, count, MPI_DOUBLE, MPI_SUM, world); break;
    case GATHER: MPI_Gather(input, count, MPI_DOUBLE, output, count, MPI_DOUBLE, 0, world); break;
    case SCATTER: MPI_Scatter(input, count, MPI_DOUBLE, output, count, MPI_DOUBLE, 0, world); break;
    case ALLGATHER: MPI_Allgather(input, count, MPI_DOUBLE, output, count, MPI_DOUBLE, world); break;
    case ALLTOALL: MPI_Alltoall(input, count, MPI_DOUBLE, output, count, MPI_DOUBLE, world); break;
    case STRIDED: MPI_Alltoall(input, 1, strided, output, 1, strided, world); break;
    case GATHERV: MPI_Gatherv(input, count, MPI_DOUBLE, output, counts, offsets, MPI_DOUBLE, 0, world); break;
    case SCATTERV: MPI_Scatterv(input, counts, offsets, MPI_DOUBLE, output, count, MPI_DOUBLE, 0, world); break;
    case ALLGATHERV: MPI_Allgatherv(input, count, MPI_DOUBLE, output, counts, offsets, MPI_DOUBLE, world); break;
    case ALLTOALLV: MPI_Alltoallv(input, counts, offsets, MPI_DOUBLE, output, counts, offsets, MPI_DOUBLE, world); break;
    case REDUCE_SCATTER: MPI_Reduce_scatter(input, output, counts, MPI_DOUBLE, MPI_SUM, world); break;
    case SCAN: MPI_Scan(input, output, count, MPI_DOUBLE, MPI_SUM, world); break;
    case NEIGHBOR_ALLTOALL: MPI_Neighbor_alltoall(input, count, MPI_DOUBLE, output, count, MPI_DOUBLE, line); break;
    case IBCAST:
        MPI_Ibcast(rank == 0 ? input : output, count, MPI_DOUBLE, 0, world, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        break;
    case IALLREDUCE:
        MPI_Iallreduce(input, output, count, MPI_DOUBLE, MPI_SUM, world, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        break;
    case PERSISTENT_BCAST:
    case PERSISTENT_ALLREDUCE:
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        break;
    case DUP:
        MPI_Comm_dup(world, &duplicate);
        MPI_Comm_free(&duplicate);
        break;
    }
}

static double sent(long sender, long index) { return 1024 * (index % 65521) + sender; }

static double sum(int ranks, long index) { return ranks * sent(0, index) + ranks * (ranks - 1) / 2.0; }

static double expected(long index) {
    long span = (long)count * stride, block = index / span, within = index % span, neighbor = rank + 2 * block - 1;
    switch (operation) {
    case PINGPONG: return rank < 2 ? sent(1 - rank, index) : UNTOUCHED;
    case BCAST: case IBCAST: case PERSISTENT_BCAST: return rank == 0 ? UNTOUCHED : sent(0, index);
    case REDUCE: return rank == 0 ? sum(size, index) : UNTOUCHED;
    case ALLREDUCE: case IALLREDUCE: case PERSISTENT_ALLREDUCE: return sum(size, index);
    case REDUCE_SCATTER: return sum(size, rank * span + index);
    case SCAN: return sum(rank + 1, index);
    case GATHER: case GATHERV: return rank == 0 ? sent(block, within) : UNTOUCHED;
    case SCATTER: case SCATTERV: return sent(0, rank * span + index);
    case ALLGATHER: case ALLGATHERV: return sent(block, within);
    case NEIGHBOR_ALLTOALL:
        return neighbor < 0 || neighbor == size ? UNTOUCHED : sent(neighbor, (1 - block) * span + within);
    default: return within % stride == 0 ? sent(block, rank * span + within) : UNTOUCHED;
    }
}

static void validate(void) {
    for (long i = 0; i < input_length; i++) input[i] = sent(rank, i);
    for (long i = 0; i < output_length; i++) output[i] = UNTOUCHED;
    call();
    for (long i = 0; i < output_length; i++)
        if (output[i] != expected(i)) fail("wrong result");
}

static void access_window(void) {
    static const int64_t one = 1;
    if (operation == PUT) MPI_Put(longs, count, MPI_INT64_T, 1, 0, count, MPI_INT64_T, window);
    else if (operation == GET) MPI_Get(longs, count, MPI_INT64_T, 1, 0, count, MPI_INT64_T, window);
    else MPI_Fetch_and_op(&one, longs, MPI_INT64_T, 1, 0, MPI_SUM, window);
    MPI_Win_flush(1, window);
}

static void meet(void) {
    MPI_Win_sync(window);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Win_sync(window);
}

static void validate_window(void) {
    int64_t *own = rank == 0 ? longs : exposed;
    for (long i = 0; i < count; i++) own[i] = rank == 0 ? i : -i - 7;
    meet();
    if (rank == 0) access_window();
    meet();
    for (long i = 0; i < count && rank < 2; i++)
        if (own[i] != (operation == PUT ? i : -i - 7 + (operation == FETCH_AND_OP ? rank : 0))) fail("wrong result");
}

static double time_calls(long calls) {
    if (operation >= PUT) {
        double start = now();
        for (long i = 0; i < calls && rank == 0; i++) access_window();
        return now() - start;
    }
    if (operation == BARRIER) {
        double start = now();
        for (long i = 0; i < calls; i++) call();
        return now() - start;
    }
    double nanos = 0;
    for (long i = 0; i < calls; i++) {
        static int rewrites;
        double value = ++rewrites;
        for (long j = 0; j < input_length; j++) input[j] = value;
        MPI_Barrier(MPI_COMM_WORLD);
        double start = now();
        call();
        nanos += now() - start;
        MPI_Barrier(MPI_COMM_WORLD);
    }
    return nanos;
}

static double mean_nanos(double limit) {
    double start = now(), nanos = 0, elapsed = 0;
    long calls = 0, batch = 1;
    do {
        MPI_Barrier(MPI_COMM_WORLD);
        nanos += time_calls(batch);
        calls += batch;
        double previous = elapsed;
        elapsed = over_ranks(now() - start, MPI_MAX);
        if ((elapsed - previous) * BATCHES < limit) batch *= 2;
    } while (elapsed < limit);
    return nanos / calls;
}

static double *allocate(long length) {
    void *memory = NULL;
    if (posix_memalign(&memory, PAGE, length * sizeof(double))) fail("out of memory");
    return memory;
}

static void select_operation(const char *name) {
    for (operation = 0; operation < OPERATIONS; operation++)
        if (!strcmp(name, NAMES[operation])) return;
    fail("no such collective");
}

static int send_blocks(void) {
    switch (operation) {
    case SCATTER: case SCATTERV: case ALLTOALL: case ALLTOALLV: case STRIDED: case REDUCE_SCATTER: return size;
    default: return operation == NEIGHBOR_ALLTOALL ? 2 : 1;
    }
}

static int receive_blocks(void) {
    switch (operation) {
    case GATHER: case GATHERV: case ALLGATHER: case ALLGATHERV: case ALLTOALL: case ALLTOALLV: case STRIDED: return size;
    default: return operation == NEIGHBOR_ALLTOALL ? 2 : 1;
    }
}

static void prepare(long bytes) {
    count = bytes / sizeof(double);
    if (operation >= PUT) {
        longs = (int64_t *)allocate(count);
        MPI_Win_allocate(bytes, sizeof(int64_t), MPI_INFO_NULL, MPI_COMM_WORLD, &exposed, &window);
        MPI_Win_lock_all(0, window);
        validate_window();
        return;
    }
    stride = operation == STRIDED ? 2 : 1;
    long span = (long)count * stride;
    input_length = span * send_blocks();
    output_length = span * receive_blocks();
    input = allocate(input_length);
    output = allocate(output_length);
    counts = malloc(size * sizeof(int));
    offsets = malloc(size * sizeof(int));
    for (int i = 0; i < size; i++) {
        counts[i] = count;
        offsets[i] = i * count;
    }
    if (operation == NEIGHBOR_ALLTOALL) MPI_Cart_create(MPI_COMM_WORLD, 1, &size, (int[]){0}, 0, &line);
    if (operation == PERSISTENT_BCAST)
        MPI_Bcast_init(rank == 0 ? input : output, count, MPI_DOUBLE, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    if (operation == PERSISTENT_ALLREDUCE)
        MPI_Allreduce_init(input, output, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    MPI_Datatype vector;
    MPI_Type_vector(count, 1, stride, MPI_DOUBLE, &vector);
    MPI_Type_create_resized(vector, 0, span * sizeof(double), &strided);
    MPI_Type_commit(&strided);
    MPI_Type_free(&vector);
    validate();
}

static double measure(double time) {
    double nanos = mean_nanos(time);
    return operation == PINGPONG || operation >= PUT ? nanos : over_ranks(nanos, MPI_SUM) / size;
}

static void finish(void) {
    if (operation >= PUT) {
        validate_window();
        MPI_Win_unlock_all(window);
        MPI_Win_free(&window);
        free(longs);
        return;
    }
    validate();
    if (operation == PERSISTENT_BCAST || operation == PERSISTENT_ALLREDUCE) MPI_Request_free(&request);
    if (operation == NEIGHBOR_ALLTOALL) MPI_Comm_free(&line);
    MPI_Type_free(&strided);
    free(counts);
    free(offsets);
    free(input);
    free(output);
}

static void answer(double nanos) {
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) printf("done %.1f\n", nanos);
    fflush(stdout);
}

static void take_turns(const char *folder) {
    char path[4096], order[64], name[64];
    long bytes, millis;
    snprintf(path, sizeof path, "%s/%d", folder, rank);
    FILE *orders = fopen(path, "r");
    if (!orders) fail("cannot open the pipe of orders");
    answer(0);
    while (fscanf(orders, "%63s %63s %ld %ld", order, name, &bytes, &millis) == 4) {
        double nanos = 0;
        if (!strcmp(order, "prepare")) {
            select_operation(name);
            prepare(bytes);
            mean_nanos(millis * 1e6);
        } else if (!strcmp(order, "time")) {
            mean_nanos(millis * 1e6 / WAKING);
            nanos = measure(millis * 1e6);
        } else {
            finish();
        }
        answer(nanos);
    }
    fclose(orders);
}

static void print_table(int argc, char **argv) {
    if (argc < 5) fail("usage: bench COLLECTIVE WARMUP_MILLISECONDS MEASURED_MILLISECONDS BYTES...");
    select_operation(argv[1]);
    if (rank == 0) puts("collective,ranks,bytes,microseconds");
    int empty = operation == BARRIER || operation == DUP;
    for (int i = 4; i < (empty || operation == FETCH_AND_OP ? 5 : argc); i++) {
        long bytes = empty ? 0 : operation == FETCH_AND_OP ? 8 : atol(argv[i]);
        prepare(bytes);
        mean_nanos(atof(argv[2]) * 1e6);
        double nanos = measure(atof(argv[3]) * 1e6);
        finish();
        if (rank == 0) printf("%s,%d,%ld,%.3f\n", NAMES[operation], size, bytes, nanos / 1000);
    }
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (argc == 3 && !strcmp(argv[1], "--turns")) take_turns(argv[2]);
    else print_table(argc, argv);
    MPI_Finalize();
    return 0;
}
