package dev.tutti.transport.shm;

import java.io.IOException;
import java.nio.file.Path;
import java.util.function.LongSupplier;

/**
 * The part of the file system that one new region may take. A job can do without a region but not without its rings, and
 * a ring gets its pages only on first use, so the room of the host's unopened rings is left alone.
 *
 * <p>Ranks share no lock. Instead a region is backed in steps, each after a look at the free space, and one step is left
 * free for each rank: no more can be taken between one rank's look and its step.
 */
final class RegionSpace {
    static final int STEP = 32 << 10;

    private final Path directory;
    private final LongSupplier free;
    private final long margin;
    private final LongSupplier unopenedRings;
    private long forRings;
    private boolean counted;

    /** {@code unopenedRings} is slow, and is asked only if there is no room beside {@code allRings}. */
    RegionSpace(Path directory, LongSupplier free, int ranks, long allRings, LongSupplier unopenedRings) {
        this.directory = directory;
        this.free = free;
        this.unopenedRings = unopenedRings;
        margin = (long) (ranks - 1) * STEP;
        forRings = allRings;
    }

    /** Throws unless there is room for what the region still lacks. */
    void require(long bytes) throws IOException {
        if (!fits(bytes) && !counted) {
            counted = true;
            forRings = unopenedRings.getAsLong();
        }
        if (!fits(bytes)) {
            throw new IOException(directory + " has no room for " + bytes + " bytes of shared memory beside the "
                    + forRings + " that the job's rings still need."
                    + " Make room there (Docker: --shm-size), or set transport_shm_directory");
        }
    }

    private boolean fits(long bytes) {
        return bytes >= 0 && bytes <= free.getAsLong() - forRings - margin;
    }
}
