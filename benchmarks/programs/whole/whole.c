/* Whole.java for a native MPI: whole PROGRAM STEPS. Each function is the twin of the class of its name. */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
static int rank, size;

#ifdef NEVER_YIELD
/* MPICH calls this whenever it has to wait for a message, which can cost more than the message. */
int sched_yield(void) { return 0; }
#endif

static double sum(double value) {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, WORLD);
    return value;
}

static uint64_t draw(uint64_t state) { return state * 6364136223846793005UL + 1442695040888963407UL; }

static double calls(int steps) {
    double total = 0;
    for (int i = 0; i < steps; i++) total += sum(1);
    return total;
}

static double solver(int steps) {
    enum { SIDE = 128, WIDTH = SIDE + 2, CELLS = WIDTH * WIDTH, RESTART = 200 };
    int up = rank > 0 ? rank - 1 : MPI_PROC_NULL, down = rank + 1 < size ? rank + 1 : MPI_PROC_NULL;
    static double x[CELLS], r[CELLS], p[CELLS], q[CELLS];
    double rr = 0;
    MPI_Request halos[4];
    for (int step = 0; step < steps; step++) {
        if (step % RESTART == 0) {
            memset(x, 0, sizeof x);
            for (int i = 1; i <= SIDE; i++)
                for (int j = i * WIDTH + 1, end = j + SIDE; j < end; j++) r[j] = p[j] = 1;
            rr = sum(SIDE * SIDE);
        }
        MPI_Irecv(p + 1, SIDE, MPI_DOUBLE, up, 0, WORLD, halos);
        MPI_Irecv(p + (SIDE + 1) * WIDTH + 1, SIDE, MPI_DOUBLE, down, 0, WORLD, halos + 1);
        MPI_Isend(p + WIDTH + 1, SIDE, MPI_DOUBLE, up, 0, WORLD, halos + 2);
        MPI_Isend(p + SIDE * WIDTH + 1, SIDE, MPI_DOUBLE, down, 0, WORLD, halos + 3);
        MPI_Waitall(4, halos, MPI_STATUSES_IGNORE);
        double dot = 0;
        for (int i = 1; i <= SIDE; i++)
            for (int j = i * WIDTH + 1, end = j + SIDE; j < end; j++) {
                q[j] = 4 * p[j] - p[j - 1] - p[j + 1] - p[j - WIDTH] - p[j + WIDTH];
                dot += p[j] * q[j];
            }
        double alpha = rr / sum(dot);
        dot = 0;
        for (int j = 0; j < CELLS; j++) {
            x[j] += alpha * p[j];
            r[j] -= alpha * q[j];
            dot += r[j] * r[j];
        }
        double next = sum(dot), beta = next / rr;
        for (int j = 0; j < CELLS; j++) p[j] = r[j] + beta * p[j];
        rr = next;
    }
    return x[CELLS / 2 + WIDTH / 2];
}

static double buckets(int rounds) {
    enum { KEYS = 8192 };
    uint64_t state = rank + 1;
    static int64_t keys[KEYS], sorted[KEYS];
    int64_t *got = malloc(sizeof keys * size), total = 0;
    int sent[size], received[size], at[size], from[size], to[size];
    for (int round = 0; round < rounds; round++) {
        memset(sent, 0, sizeof sent);
        for (int i = 0; i < KEYS; i++) {
            state = draw(state);
            keys[i] = state >> 33;
            sent[keys[i] * size >> 31]++;
        }
        for (int i = 0, offset = 0; i < size; offset += sent[i++]) at[i] = from[i] = offset;
        for (int i = 0; i < KEYS; i++) sorted[at[keys[i] * size >> 31]++] = keys[i];
        MPI_Alltoall(sent, 1, MPI_INT, received, 1, MPI_INT, WORLD);
        for (int i = 0, offset = 0; i < size; offset += received[i++]) to[i] = offset;
        MPI_Alltoallv(sorted, sent, from, MPI_INT64_T, got, received, to, MPI_INT64_T, WORLD);
        int64_t most = got[0] & 1023;
        MPI_Allreduce(MPI_IN_PLACE, &most, 1, MPI_INT64_T, MPI_MAX, WORLD);
        total += most;
    }
    free(got);
    return total;
}

static double training(int steps) {
    enum { LAYERS = 16, MATRIX = 65536, BIAS = 256 };
    static float weights[LAYERS][MATRIX], gradients[LAYERS][MATRIX];
    MPI_Request pending[LAYERS];
    for (int step = 0; step < steps; step++) {
        for (int layer = 0; layer < LAYERS; layer++) {
            int length = layer % 2 == 0 ? MATRIX : BIAS;
            for (int i = 0; i < length; i++) gradients[layer][i] = weights[layer][i] - rank;
            MPI_Iallreduce(MPI_IN_PLACE, gradients[layer], length, MPI_FLOAT, MPI_SUM, WORLD, pending + layer);
        }
        MPI_Waitall(LAYERS, pending, MPI_STATUSES_IGNORE);
        for (int layer = 0; layer < LAYERS; layer++)
            for (int i = 0, length = layer % 2 == 0 ? MATRIX : BIAS; i < length; i++)
                weights[layer][i] -= 0.001f * gradients[layer][i];
    }
    return weights[0][7];
}

static double hits(int steps) {
    enum { PAGES = 4096, MOST = PAGES + 128, LINKS = 8 };
    int counts[size], offsets[size], pages = 0;
    for (int i = 0; i < size; pages += counts[i++]) {
        counts[i] = PAGES + 64 * (i % 3);
        offsets[i] = pages;
    }
    int own = counts[rank];
    static int links[MOST * LINKS];
    static double hubs[MOST], own_authorities[MOST];
    double *authorities = malloc(pages * sizeof(double)), scale = 1;
    uint64_t state = rank + 1;
    for (int i = 0; i < own * LINKS; i++) {
        state = draw(state);
        links[i] = (state >> 33) * pages >> 31;
    }
    for (int page = 0; page < own; page++) hubs[page] = 1;
    for (int step = 0; step < steps; step++) {
        memset(authorities, 0, pages * sizeof(double));
        for (int page = 0; page < own; page++) {
            double score = hubs[page] * scale;
            for (int link = 0; link < LINKS; link++) authorities[links[page * LINKS + link]] += score;
        }
        MPI_Reduce_scatter(authorities, own_authorities, counts, MPI_DOUBLE, MPI_SUM, WORLD);
        for (int page = 0; page < own; page++) own_authorities[page] += 1;
        MPI_Allgatherv(own_authorities, own, MPI_DOUBLE, authorities, counts, offsets, MPI_DOUBLE, WORLD);
        double total = 0, up_to_here;
        for (int page = 0; page < own; page++) {
            double score = 0;
            for (int link = 0; link < LINKS; link++) score += authorities[links[page * LINKS + link]];
            hubs[page] = score;
            total += score;
        }
        MPI_Scan(&total, &up_to_here, 1, MPI_DOUBLE, MPI_SUM, WORLD);
        scale = pages / up_to_here;
        MPI_Bcast(&scale, 1, MPI_DOUBLE, size - 1, WORLD);
    }
    free(authorities);
    return hubs[7] * scale;
}

static double heat(int steps) {
    enum { SIDE = 192, WIDTH = SIDE + 2, REPORT = 10 };
    static const int edges[] = {WIDTH + 1, WIDTH + SIDE, WIDTH + 1, SIDE * WIDTH + 1};
    static const int halos[] = {WIDTH, WIDTH + SIDE + 1, 1, (SIDE + 1) * WIDTH + 1};
    static double fields[2][WIDTH * WIDTH];
    int dimensions[2] = {0, 0}, periodic[2] = {0, 0}, peers[4];
    MPI_Comm plate;
    MPI_Dims_create(size, 2, dimensions);
    MPI_Cart_create(WORLD, 2, dimensions, periodic, 0, &plate);
    MPI_Cart_shift(plate, 0, 1, peers, peers + 1);
    MPI_Cart_shift(plate, 1, 1, peers + 2, peers + 3);
    for (int i = 1; i <= SIDE; i++)
        for (int j = 1; j <= SIDE; j++) fields[0][i * WIDTH + j] = 1 + rank + (i + j) % 7;
    MPI_Datatype column;
    MPI_Type_vector(SIDE, 1, WIDTH, MPI_DOUBLE, &column);
    MPI_Type_commit(&column);
    MPI_Request exchanges[2][8];
    for (int field = 0; field < 2; field++)
        for (int side = 0; side < 4; side++) {
            int count = side < 2 ? 1 : SIDE;
            MPI_Datatype type = side < 2 ? column : MPI_DOUBLE;
            MPI_Recv_init(fields[field] + halos[side], count, type, peers[side], 0, plate, exchanges[field] + side);
            MPI_Send_init(fields[field] + edges[side], count, type, peers[side], 0, plate, exchanges[field] + 4 + side);
        }
    double total = 0;
    for (int step = 0; step < steps; step++) {
        MPI_Startall(8, exchanges[step % 2]);
        MPI_Waitall(8, exchanges[step % 2], MPI_STATUSES_IGNORE);
        double *from = fields[step % 2], *to = fields[1 - step % 2];
        for (int i = 1; i <= SIDE; i++)
            for (int j = i * WIDTH + 1, end = j + SIDE; j < end; j++)
                to[j] = 0.2 * (from[j] + from[j - 1] + from[j + 1] + from[j - WIDTH] + from[j + WIDTH]);
        if (step % REPORT == 0) {
            double row = 0, rows = 0;
            for (int j = 1; j <= SIDE; j++) row += to[SIDE / 2 * WIDTH + j];
            MPI_Reduce(&row, &rows, 1, MPI_DOUBLE, MPI_SUM, 0, plate);
            total += rows;
        }
    }
    for (int i = 0; i < 16; i++) MPI_Request_free(&exchanges[i / 8][i % 8]);
    MPI_Type_free(&column);
    MPI_Comm_free(&plate);
    return total;
}

static const struct {
    const char *name;
    double (*run)(int steps);
} PROGRAMS[] = {{"calls", calls},       {"solver", solver}, {"buckets", buckets},
                {"training", training}, {"hits", hits},     {"heat", heat}};

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    for (size_t i = 0; argc == 3 && i < sizeof PROGRAMS / sizeof *PROGRAMS; i++)
        if (!strcmp(argv[1], PROGRAMS[i].name)) {
            double start = MPI_Wtime(), answer = PROGRAMS[i].run(atoi(argv[2]));
            if (rank == 0) printf("answer %.17g seconds %f\n", answer, MPI_Wtime() - start);
            return MPI_Finalize();
        }
    fputs("usage: whole calls|solver|buckets|training|hits|heat STEPS\n", stderr);
    return MPI_Abort(WORLD, 2);
}
