package dev.tutti.runtime.file;

import dev.tutti.Communicator;
import dev.tutti.Data;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;

/**
 * One collective read or write of short blocks, in two phases (Thakur, Gropp and Lusk, 1999). In each round every rank
 * is the aggregator of one domain of the file: it alone reads or writes there, and exchanges the blocks with their
 * owners.
 *
 * <pre>
 * owners of the blocks   0 1 2 0 1 2 0 1 2 0 1 2 0 1 2 0 1 2 0 1 2 0 1 2
 * aggregators           |   0   |   1   |   2   |   0   |   1   |   2   |
 *                       |        round 1        |        round 2        |
 * </pre>
 *
 * A rank exchanges with one peer at a time, so it needs three buffers of a domain's size however many ranks there are.
 * A round starts at the lowest byte that is left, and so skips a stretch that no rank touches.
 */
final class TwoPhaseIo {
    /** Blocks of this length are large writes already. */
    private static final long LONG_BLOCK = 1 << 18;

    /** If the ranks touch less than one in so many bytes, few of their blocks can be neighbours. */
    private static final int SPARSE = 8;

    private static final int SMALLEST_DOMAIN = 1 << 16;
    private static final long NO_ADDRESS = Long.MAX_VALUE;

    /**
     * What all ranks' ranges are like.
     *
     * @param start the lowest address
     * @param end the address after the highest
     * @param isWorthGathering the same on all ranks
     */
    record Survey(long start, long end, boolean isWorthGathering) {
        /** It is collective, and is the call's first agreement. */
        static Survey of(FileCall call, FileRange range) {
            boolean empty = range.length() == 0;
            long[] maxima = call.agreeOnMaxima(
                    empty ? -NO_ADDRESS : -range.address(0),
                    empty ? 0 : range.endAddress(),
                    range.length(),
                    range.hasGaps() && range.view().blockLength() < LONG_BLOCK ? 1 : 0,
                    range.ascends() ? 0 : 1);
            long start = -maxima[0];
            long end = maxima[1];
            boolean dense = (end - start) / SPARSE / call.ranks.size() <= maxima[2];
            boolean anyShortBlocks = maxima[3] == 1;
            boolean allAscend = maxima[4] == 0;
            return new Survey(start, end, call.ranks.size() > 1 && dense && anyShortBlocks && allAscend);
        }
    }

    private final FileCall call;
    private final Communicator ranks;
    private final DiskFile disk;
    private final FileRange range;
    private final Data data;
    private final Survey survey;
    private final int domainSize;
    private final MemorySegment domain;
    private final MemorySegment outgoing;
    private final MemorySegment incoming;

    /** Where this rank's bytes for each aggregator begin in its data, in this round; and then where the last end. */
    private final long[] cuts;

    /** Where those bytes lie in each aggregator's domain. */
    private final StripeList[] lists;

    /** How many stripes and how many bytes each rank has in this rank's domain. */
    private final int[] announced;

    TwoPhaseIo(FileCall call, DiskFile disk, FileRange range, Data data, Survey survey, Arena arena) {
        this.call = call;
        this.disk = disk;
        this.range = range;
        this.data = data;
        this.survey = survey;
        ranks = call.ranks;
        long share = (survey.end - survey.start) / ranks.size();
        domainSize = Math.clamp(2 * Long.highestOneBit(share), SMALLEST_DOMAIN, IndependentIo.CHUNK);
        domain = arena.allocate(domainSize);
        outgoing = arena.allocate(domainSize);
        incoming = arena.allocate(domainSize);
        cuts = new long[ranks.size() + 1];
        lists = new StripeList[ranks.size()];
        announced = new int[2 * ranks.size()];
    }

    /** Ends with an agreement. A range to read must lie within the file. */
    void run(boolean writes) {
        for (long next = survey.start; next != NO_ADDRESS; ) {
            // Domains start at multiples of their size, as a parallel file system's stripes and locks do.
            long roundStart = next - next % domainSize;
            planRound(roundStart);
            long address = roundStart + (long) ranks.rank() * domainSize;
            if (writes) {
                writeRound(address);
            } else {
                readRound(address);
            }
            long done = cuts[ranks.size()];
            next = -call.agreeOnMaxima(done == range.length() ? -NO_ADDRESS : -range.address(done))[0];
        }
    }

    private void planRound(long roundStart) {
        int[] own = new int[announced.length];
        cuts[0] = cuts[ranks.size()];
        for (int aggregator = 0; aggregator < ranks.size(); aggregator++) {
            long address = roundStart + (long) aggregator * domainSize;
            cuts[aggregator + 1] = range.bytesBelow(address + domainSize);
            lists[aggregator] = new StripeList(range, cuts[aggregator], cuts[aggregator + 1], address);
            own[2 * aggregator] = lists[aggregator].stripes();
            own[2 * aggregator + 1] = bytesFor(aggregator);
        }
        ranks.alltoall(Data.of(own), Data.of(announced));
    }

    private void writeRound(long address) {
        BitSet filled = new BitSet(domainSize);
        for (int step = 0; step < ranks.size(); step++) {
            int aggregator = (ranks.rank() + step) % ranks.size();
            int owner = Math.floorMod(ranks.rank() - step, ranks.size());
            data.pack(cuts[aggregator], outgoing, 0, bytesFor(aggregator));
            StripeList list = exchangeLists(aggregator, owner);
            list.scatter(exchangeBytes(bytesFor(aggregator), aggregator, bytesOf(owner), owner), domain, filled);
        }
        call.attempt("write", () -> writeFilled(address, filled));
    }

    /** Leaves the gaps alone: a rank may be writing there by itself. */
    private void writeFilled(long address, BitSet filled) throws IOException {
        for (int from = filled.nextSetBit(0), to; from >= 0; from = filled.nextSetBit(to)) {
            to = filled.nextClearBit(from);
            disk.write(address + from, domain.asByteBuffer().limit(to).position(from));
        }
    }

    private void readRound(long address) {
        int from = Math.clamp(survey.start - address, 0, domainSize);
        int to = Math.clamp(survey.end - address, 0, domainSize);
        call.attempt("read", () -> disk.readFully(address + from, domain.asByteBuffer().limit(to).position(from)));
        for (int step = 0; step < ranks.size(); step++) {
            int aggregator = (ranks.rank() + step) % ranks.size();
            int owner = Math.floorMod(ranks.rank() - step, ranks.size());
            exchangeLists(aggregator, owner).gather(domain, outgoing);
            MemorySegment packed = exchangeBytes(bytesOf(owner), owner, bytesFor(aggregator), aggregator);
            data.unpack(cuts[aggregator], packed, 0, bytesFor(aggregator));
        }
    }

    /** Sends an aggregator its list, and returns an owner's list for this rank's domain. */
    private StripeList exchangeLists(int aggregator, int owner) {
        if (owner == ranks.rank()) {
            return lists[owner];
        }
        // A wrong count cannot size more than a domain's worth, and then fails the receive.
        StripeList theirs = new StripeList(Math.clamp(announced[2 * owner], 0, domainSize));
        exchange(lists[aggregator].data(), aggregator, theirs.data(), owner);
        return theirs;
    }

    /** Sends from {@link #outgoing}, and returns the buffer that holds the source's bytes. */
    private MemorySegment exchangeBytes(int sent, int destination, int received, int source) {
        if (source == ranks.rank()) {
            return outgoing;
        }
        exchange(Data.of(outgoing).slice(0, sent), destination, Data.of(incoming).slice(0, received), source);
        return incoming;
    }

    private void exchange(Data send, int destination, Data receive, int source) {
        ranks.sendrecv(
                send,
                send.bytes() == 0 ? Communicator.NULL_RANK : destination,
                0,
                receive,
                receive.bytes() == 0 ? Communicator.NULL_RANK : source,
                0);
    }

    private int bytesFor(int aggregator) {
        return (int) (cuts[aggregator + 1] - cuts[aggregator]);
    }

    private int bytesOf(int owner) {
        return announced[2 * owner + 1];
    }
}
