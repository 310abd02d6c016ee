// The twin of Columns.java, which describes the arguments and the output.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static int ascending(const void *left, const void *right) {
    double a = *(const double *) left, b = *(const double *) right;
    return (a > b) - (a < b);
}

// Each double of the file holds its own index.
static void check(MPI_File file, long first, double *part, int length) {
    MPI_File_sync(file);
    MPI_File_set_view(file, 0, MPI_DOUBLE, MPI_DOUBLE, "native", MPI_INFO_NULL);
    MPI_File_read_at(file, first, part, length, MPI_DOUBLE, MPI_STATUS_IGNORE);
    for (int i = 0; i < length; i++) {
        if (part[i] != first + i) {
            fprintf(stderr, "Double %ld of the file is %f\n", first + i, part[i]);
            MPI_Abort(MPI_COMM_WORLD, 1);
        }
    }
}

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    int width = atoi(argv[3]), turns = atoi(argv[4]);
    int rows = (atoi(argv[2]) << 20) / sizeof(double) / width;
    int length = rows * width, row_length = width * size;
    double *millis = malloc(turns * sizeof(double));
    double *mine = malloc(length * sizeof(double));
    for (int i = 0; i < length; i++) {
        mine[i] = (double) (i / width) * row_length + rank * width + i % width;
    }
    MPI_Datatype column;
    MPI_Type_vector(rows, width, row_length, MPI_DOUBLE, &column);
    MPI_Type_commit(&column);
    for (int turn = 0; turn < turns; turn++) {
        MPI_File file;
        int mode = MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE;
        MPI_File_open(MPI_COMM_WORLD, argv[1], mode, MPI_INFO_NULL, &file);
        MPI_File_set_view(file, (long) rank * width * sizeof(double), MPI_DOUBLE, column, "native", MPI_INFO_NULL);
        MPI_Barrier(MPI_COMM_WORLD);
        double start = MPI_Wtime();
        MPI_File_write_at_all(file, 0, mine, length, MPI_DOUBLE, MPI_STATUS_IGNORE);
        double own = (MPI_Wtime() - start) * 1e3;
        MPI_Allreduce(&own, &millis[turn], 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
        if (turn == turns - 1) {
            check(file, (long) rank * length, mine, length);
        }
        MPI_File_close(&file);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    double first = millis[0];
    qsort(millis, turns, sizeof(double), ascending);
    if (rank == 0) {
        printf("%.1f %.1f\n", first, millis[turns / 2]);
    }
    MPI_Finalize();
    return 0;
}
