/*
 * Asks a real MPI about seeded random datatypes, and prints the fixture that DatatypeOracleTest reads.
 *
 *   mpicc -o /tmp/oracle coll-api/src/test/c/datatype_oracle.c
 *   mpirun -n 1 /tmp/oracle > coll-api/src/test/resources/dev/tutti/open-mpi-datatypes.txt
 */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { CASES = 600, MOST = 4 };

static uint64_t state = 20251;

static int between(int low, int high) {
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return low + (int) ((state >> 33) % (uint64_t) (high - low + 1));
}

static int say(int value) {
    printf("%d ", value);
    return value;
}

/* Open MPI takes a stride of -1 byte to mean "the extent", so no stride here may come to that. */
static int stride(int reach) {
    int value = between(-reach, 2 * reach);
    return value == -1 ? -2 : value;
}

static int length(void) {
    return between(0, 11) == 0 ? 0 : between(1, 3);
}

static MPI_Datatype predefined(void) {
    const char *names[] = {"BYTE", "SHORT", "INT", "LONG", "FLOAT", "DOUBLE", "DOUBLE_INT", "SHORT_INT", "LONG_INT",
                           "FLOAT_INT", "INT_INT", "FLOAT_COMPLEX", "DOUBLE_COMPLEX"};
    MPI_Datatype types[] = {MPI_INT8_T, MPI_SHORT, MPI_INT, MPI_INT64_T, MPI_FLOAT, MPI_DOUBLE, MPI_DOUBLE_INT,
                            MPI_SHORT_INT, MPI_LONG_INT, MPI_FLOAT_INT, MPI_2INT, MPI_C_FLOAT_COMPLEX,
                            MPI_C_DOUBLE_COMPLEX};
    int i = between(0, 12);
    printf("%s ", names[i]);
    return types[i];
}

/* Builds a datatype and prints it in prefix form. Only the outermost constructor may make an empty one. */
static MPI_Datatype build(int depth, int outermost) {
    if (depth == 0) return predefined();
    MPI_Datatype type, types[MOST];
    int lengths[MOST], at[MOST], sizes[MOST];
    MPI_Aint bytes[MOST];
    int kind = between(0, 9), n = between(1, MOST), block = outermost ? length() : between(1, 3);
    const char *kinds[] = {"contiguous", "vector", "hvector", "indexed", "hindexed", "indexedBlock", "hindexedBlock",
                           "struct", "subarray", "resized"};
    printf("%s ", kinds[kind]);
    if (kind == 0) {
        say(block);
        MPI_Type_contiguous(block, build(depth - 1, 0), &type);
    } else if (kind <= 2) {
        n = say(outermost ? length() : n);
        say(block);
        int step = say(stride(kind == 1 ? 4 : 40));
        if (kind == 1) MPI_Type_vector(n, block, step, build(depth - 1, 0), &type);
        else MPI_Type_create_hvector(n, block, step, build(depth - 1, 0), &type);
    } else if (kind <= 7) {
        say(n);
        for (int i = 0; i < n; i++) {
            lengths[i] = say(kind == 5 || kind == 6 || i == n - 1 ? block : length());
            bytes[i] = at[i] = say(kind == 3 || kind == 5 ? between(-6, 12) : between(-40, 90));
        }
        for (int i = 0; i < (kind == 7 ? n : 1); i++) types[i] = build(between(0, depth - 1), 0);
        if (kind == 3) MPI_Type_indexed(n, lengths, at, types[0], &type);
        if (kind == 4) MPI_Type_create_hindexed(n, lengths, bytes, types[0], &type);
        if (kind == 5) MPI_Type_create_indexed_block(n, block, at, types[0], &type);
        if (kind == 6) MPI_Type_create_hindexed_block(n, block, bytes, types[0], &type);
        if (kind == 7) MPI_Type_create_struct(n, lengths, bytes, types, &type);
    } else if (kind == 8) {
        n = say(between(1, 3));
        for (int i = 0; i < n; i++) {
            sizes[i] = say(between(1, 4));
            lengths[i] = say(between(1, sizes[i]));
            at[i] = say(between(0, sizes[i] - lengths[i]));
        }
        int order = say(between(0, 1)) ? MPI_ORDER_FORTRAN : MPI_ORDER_C;
        MPI_Type_create_subarray(n, sizes, lengths, at, order, build(depth - 1, 0), &type);
    } else {
        int lower = say(between(-16, 16)), extent = say(between(0, 5) ? between(1, 48) : between(-24, -2));
        MPI_Type_create_resized(build(depth - 1, 0), lower, extent, &type);
    }
    return type;
}

/* Packs one element of a memory whose byte at displacement d is 7d + d/256 (rounded down), and hashes the bytes. */
static uint32_t hash_of_packed(MPI_Datatype type, int size, MPI_Aint lowest, MPI_Aint span) {
    unsigned char *memory = malloc(span), *packed = malloc(size);
    for (MPI_Aint i = 0; i < span; i++) memory[i] = 7 * (lowest + i) + ((lowest + i) >> 8);
    int position = 0;
    MPI_Pack(memory - lowest, 1, type, packed, size, &position, MPI_COMM_SELF);
    uint32_t hash = 1;
    for (int i = 0; i < size; i++) hash = 31 * hash + (signed char) packed[i];
    free(memory);
    free(packed);
    return hash;
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    printf("# Made by datatype_oracle.c with Open MPI %d.%d.%d.\n", OMPI_MAJOR_VERSION, OMPI_MINOR_VERSION,
           OMPI_RELEASE_VERSION);
    puts("# construction = size, lower bound, extent, true lower bound, true extent, hash of the packed bytes");
    for (int i = 0; i < CASES; i++) {
        MPI_Datatype type = build(1 + i % 3, 1);
        MPI_Type_commit(&type);
        int size;
        MPI_Aint lower, extent, true_lower = 0, true_extent = 0;
        MPI_Type_size(type, &size);
        MPI_Type_get_extent(type, &lower, &extent);
        /* An empty datatype has no true bounds, and Open MPI reports its sentinels. */
        if (size > 0) MPI_Type_get_true_extent(type, &true_lower, &true_extent);
        printf("= %d %ld %ld %ld %ld %d\n", size, lower, extent, true_lower, true_extent,
               size > 0 ? (int) hash_of_packed(type, size, true_lower, true_extent) : 1);
    }
    return MPI_Finalize();
}
