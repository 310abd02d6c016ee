package dev.tutti.runtime.file;

import dev.tutti.Blocks;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Op;
import dev.tutti.PackedBuffer;
import dev.tutti.TuttiException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;

/**
 * One collective read or write of short blocks, in two phases (Thakur, Gropp and Lusk, 1999). In each round a rank is the
 * aggregator of one domain of the file: it alone reads or writes there, and exchanges the blocks with their owners.
 *
 * <pre>
 * owners of the blocks   0 1 2 0 1 2 0 1 2 0 1 2 0 1 2 0 1 2 0 1 2 0 1 2
 * aggregators           |   0   |   1   |   2   |   0   |   1   |   2   |
 *                       |        round 1        |        round 2        |
 * </pre>
 *
 * A round starts at the lowest byte that is left, and so skips a stretch that no rank touches.
 */
final class TwoPhaseIo implements AutoCloseable {
    /** From this length, a block costs less to write into one host's page cache than to send to an aggregator. */
    private static final long LONG_BLOCK_ON_ONE_HOST = 1 << 14;

    /** If the ranks touch less than one in so many bytes, few of their blocks can be neighbours. */
    private static final int SPARSE = 8;

    /** If they read each byte more often than this, an aggregator would send more than each can read for itself. */
    private static final int MOST_READERS = 4;

    /** This bounds the bytes that a rank packs for one round. */
    private static final int MOST_AGGREGATORS = 64;

    private static final int SMALLEST_DOMAIN = 1 << 16;
    private static final long NO_ADDRESS = Long.MAX_VALUE;

    /**
     * What all ranks' ranges are like. It is the same on every rank.
     *
     * @param start the lowest address
     * @param end the address after the highest
     */
    record Survey(long start, long end, boolean isWorthGathering) {
        /** It is collective, and starts with an agreement. */
        static Survey of(FileCall call, FileRange range, boolean spansHosts) {
            boolean empty = range.length() == 0;
            long longBlock = spansHosts ? IndependentIo.CHUNK : LONG_BLOCK_ON_ONE_HOST;
            long[] maxima = call.agreeOnMaxima(
                    empty ? -NO_ADDRESS : -range.address(0),
                    empty ? 0 : range.endAddress(),
                    range.hasGaps() && range.view().blockLength() < longBlock ? 1 : 0,
                    range.ascends() ? 0 : 1);
            long start = -maxima[0];
            long end = maxima[1];
            boolean anyShortBlocks = maxima[2] == 1;
            boolean allAscend = maxima[3] == 0;
            if (call.ranks.size() == 1 || !anyShortBlocks || !allAscend) {
                return new Survey(start, end, false);
            }
            long total = call.ranks.allreduce(range.length(), Op.SUM);
            return new Survey(start, end, (end - start) / SPARSE <= total && total / MOST_READERS <= end - start);
        }
    }

    private final FileCall call;
    private final Communicator ranks;
    private final DiskFile disk;
    private final FileRange range;
    private final Data data;
    private final Survey survey;
    private final int aggregators;
    private final int domainSize;
    private final Arena arena = Arena.ofConfined();

    /** How many bytes of this round this rank has in each rank's domain, and each rank has in this one's. */
    private final int[] ownBytes;

    private final int[] servedBytes;

    /** Those bytes, in rank order. */
    private MemorySegment own = MemorySegment.NULL;

    private MemorySegment served = MemorySegment.NULL;
    private MemorySegment domain = MemorySegment.NULL;

    /** This round's part of the data. */
    private long from;

    private long to;

    TwoPhaseIo(FileCall call, DiskFile disk, FileRange range, Data data, Survey survey) {
        this.call = call;
        this.disk = disk;
        this.range = range;
        this.data = data;
        this.survey = survey;
        ranks = call.ranks;
        aggregators = Math.min(ranks.size(), MOST_AGGREGATORS);
        long share = (survey.end - survey.start) / aggregators;
        domainSize = Math.clamp(2 * Long.highestOneBit(share), SMALLEST_DOMAIN, IndependentIo.CHUNK);
        ownBytes = new int[ranks.size()];
        servedBytes = new int[ranks.size()];
    }

    /** Ends with an agreement. A range to read must lie within the file. */
    void run(boolean writes) {
        for (long next = survey.start; next != NO_ADDRESS; ) {
            // Domains start at multiples of their size, as a parallel file system's stripes and locks do.
            long roundStart = next - next % domainSize;
            StripeList stripes = planRound(roundStart);
            long address = domainOf(ranks.rank(), roundStart);
            if (writes) {
                PackedBuffer.of(own).put(0, data, from, (int) (to - from));
                ranks.alltoallv(Blocks.of(Data.of(own), ownBytes), Blocks.of(Data.of(served), servedBytes));
                call.attempt("write", () -> writeDomain(stripes, address));
            } else {
                call.attempt("read", () -> readDomain(stripes, address));
                ranks.alltoallv(Blocks.of(Data.of(served), servedBytes), Blocks.of(Data.of(own), ownBytes));
                PackedBuffer.of(own).get(0, data, from, (int) (to - from));
            }
            next = -call.agreeOnMaxima(to == range.length() ? -NO_ADDRESS : -range.address(to))[0];
        }
    }

    @Override
    public void close() {
        arena.close();
    }

    /** Returns where a rank's domain starts. It ends where the next rank's starts, so it is empty for a non-aggregator. */
    private long domainOf(int rank, long roundStart) {
        return roundStart + (long) rank * aggregators / ranks.size() * domainSize;
    }

    /** Tells each aggregator where this rank's bytes lie in its domain, and returns the stripes in this rank's. */
    private StripeList planRound(long roundStart) {
        int size = ranks.size();
        StripeList ownStripes = new StripeList(0);
        int[] ownInts = new int[size];
        int[] counts = new int[2 * size];
        from = to;
        for (int rank = 0; rank < size; rank++) {
            long address = domainOf(rank, roundStart);
            long end = domainOf(rank + 1, roundStart);
            long cut = end == address ? to : range.bytesBelow(end);
            counts[2 * rank] = ownInts[rank] = ownStripes.add(range, to, cut, address);
            counts[2 * rank + 1] = ownBytes[rank] = (int) (cut - to);
            to = cut;
        }
        int[] announced = new int[2 * size];
        ranks.alltoall(Data.of(counts), Data.of(announced));
        int[] servedInts = new int[size];
        int ints = 0;
        long bytes = 0;
        for (int rank = 0; rank < size; rank++) {
            servedInts[rank] = checked(announced[2 * rank], StripeList.ENTRY * domainSize);
            servedBytes[rank] = checked(announced[2 * rank + 1], domainSize);
            ints = Math.addExact(ints, servedInts[rank]);
            bytes += servedBytes[rank];
        }
        own = atLeast(own, to - from);
        served = atLeast(served, bytes);
        domain = atLeast(domain, bytes == 0 ? 0 : domainSize);
        StripeList stripes = new StripeList(ints);
        ranks.alltoallv(Blocks.of(ownStripes.data(), ownInts), Blocks.of(stripes.data(), servedInts));
        return stripes;
    }

    /** Leaves the gaps alone: a rank may be writing there by itself. */
    private void writeDomain(StripeList stripes, long address) throws IOException {
        BitSet filled = new BitSet(domainSize);
        stripes.scatter(served, domain, filled);
        for (int start = filled.nextSetBit(0), end; start >= 0; start = filled.nextSetBit(end)) {
            end = filled.nextClearBit(start);
            disk.write(address + start, domain.asByteBuffer().limit(end).position(start));
        }
    }

    private void readDomain(StripeList stripes, long address) throws IOException {
        if (stripes.data().count() > 0) {
            int start = Math.clamp(survey.start - address, 0, domainSize);
            int end = Math.clamp(survey.end - address, 0, domainSize);
            disk.readFully(address + start, domain.asByteBuffer().limit(end).position(start));
            stripes.gather(domain, served);
        }
    }

    /** An arena frees nothing before its end, so buffers grow by doubling. */
    private MemorySegment atLeast(MemorySegment buffer, long bytes) {
        return bytes <= buffer.byteSize() ? buffer : arena.allocate(2 * Long.highestOneBit(bytes - 1 | 1));
    }

    private static int checked(int count, int most) {
        if (count < 0 || count > most) {
            throw new TuttiException(
                    "A rank has announced " + count + " items for a domain with room for " + most + ".");
        }
        return count;
    }
}
