package dev.tutti.coll.shm;

import dev.tutti.TruncationException;
import dev.tutti.TuttiException;
import dev.tutti.jit.NotInlined;

/**
 * The collectives in which a rank may know only its own sizes. A writer's slot has a piece for each other rank, or one
 * for all. Its first head says how long each piece's stream is: so a reader can check its own, and work out how the
 * writer cuts them and how many steps that takes. The call lasts for as many steps as the longest stream needs.
 *
 * <pre>
 * head:  0 flag | 8 signature | 16 the {@linkplain Edges#summary summary} of each piece | a short payload
 * </pre>
 */
abstract class IrregularPattern extends Pattern {
    /** The most ranks for which a slot may have a piece each: the head has room for their summaries. */
    static final int MOST_RANKS = 16;

    final Edges sends;
    final Edges receives;

    /** Whether all readers get the same piece, which {@link #sends} then holds as that for this rank. */
    boolean onePiece;

    /** How each writer cuts its streams; a chunk of 0 means that they lie whole in the head. */
    private final int[] chunks;

    private final int[] strides;

    IrregularPattern(ShmSlots slots) {
        super(slots);
        sends = new Edges(size);
        receives = new Edges(size);
        chunks = new int[size];
        strides = new int[size];
    }

    @Override
    @NotInlined
    final void write(long step, long index) {
        if (index == 0) {
            int summaries = slots.head(rank, step) + ShmLayout.INLINE;
            long longest = 0;
            for (int piece = 0; piece < pieces(); piece++) {
                long summary = sends.summary(onePiece ? rank : piece < rank ? piece : piece + 1);
                slots.words.set(summaries + piece * Long.BYTES, summary);
                longest = Math.max(longest, Edges.bytesIn(summary));
            }
            noteChunking(rank, longest);
        }
        for (int edge = 0; edge < sends.count; edge++) {
            if (onePiece || sends.peers[edge] != rank) {
                move(sends, edge, rank, sends.peers[edge], step, index);
            }
        }
    }

    @Override
    @NotInlined
    final void read(long step, long index) {
        if (index == 0) {
            for (int peer = firstSource; peer < endOfSources; peer++) {
                if (peer != rank) {
                    readSummaries(peer, slots.head(peer, step) + ShmLayout.INLINE);
                }
            }
            copyOwn();
        }
        for (int edge = 0; edge < receives.count; edge++) {
            if (receives.peers[edge] != rank) {
                move(receives, edge, receives.peers[edge], rank, step, index);
            }
        }
        if (size == 2 && writes && endOfSources - firstSource == 2) {
            slots.swap(step);
        }
    }

    @Override
    final void unbind() {
        super.unbind();
        sends.clear();
        receives.clear();
    }

    private int pieces() {
        return onePiece ? 1 : size - 1;
    }

    /** Notes how a writer cuts its streams, from the length of its longest. */
    @NotInlined
    private void noteChunking(int writer, long longest) {
        long padded = (longest + 7) & -8;
        if (longest == 0 || (padded + Long.BYTES) * pieces() <= ShmLayout.INLINE_BYTES) {
            chunks[writer] = 0;
            strides[writer] = (int) padded;
        } else {
            chunks[writer] = chunkOf(longest, pieces(), 1);
            strides[writer] = wholeLines(chunks[writer]);
            steps = Math.max(steps, (longest - 1) / chunks[writer] + 1);
        }
    }

    @NotInlined
    private void readSummaries(int writer, int summaries) {
        long longest = 0;
        for (int piece = 0; piece < pieces(); piece++) {
            long summary = slots.words.get(summaries + piece * Long.BYTES);
            // With one piece for all, a rank may receive nothing. It then reads the summary only to learn the number of
            // steps.
            boolean wanted = onePiece ? receives.count > 0 : piece == pieceOf(writer, rank);
            if (wanted && summary != receives.summary(writer)) {
                compare(writer, receives.summary(writer), summary);
            }
            longest = Math.max(longest, Edges.bytesIn(summary));
        }
        noteChunking(writer, longest);
    }

    /** Moves the part of a block that lies in this step's chunk of its stream. */
    @NotInlined
    private void move(Edges edges, int edge, int writer, int reader, long step, long index) {
        boolean inHead = chunks[writer] == 0;
        long chunkBytes = inHead ? strides[writer] : chunks[writer];
        long start = edges.starts[edge];
        long from = Math.max(start, index * chunkBytes);
        int length = (int) Math.max(0, Math.min(start + edges.lengths[edge], (index + 1) * chunkBytes) - from);
        if (length == 0) {
            return;
        }
        int at = (inHead
                        ? slots.head(writer, step) + ShmLayout.INLINE + pieces() * Long.BYTES
                        : slots.slot(writer, step))
                + (onePiece ? 0 : pieceOf(writer, reader)) * strides[writer]
                + (int) (from - index * chunkBytes);
        if (edges == sends) {
            put(at, edges.data[edge], edges.offsets[edge] + from - start, length);
        } else {
            payloads.get(at, edges.data[edge], edges.offsets[edge] + from - start, length);
        }
    }

    /** Copies what this rank sends to itself, edge by edge. */
    @NotInlined
    private void copyOwn() {
        int sent = 0;
        for (int edge = 0; edge < receives.count; edge++) {
            if (receives.peers[edge] == rank) {
                while (sends.peers[sent] != rank) {
                    sent++;
                }
                long length = receives.lengths[edge];
                if (length != sends.lengths[sent]
                        || receives.data[edge].type() != sends.data[sent].type()
                        || Integer.bitCount(sends.primitives(sent)) > 1) {
                    compareOwn(edge, sent);
                }
                sends.data[sent].copyTo(sends.offsets[sent], receives.data[edge], receives.offsets[edge], length);
                sent++;
            }
        }
    }

    @NotInlined
    private void compare(int writer, long mine, long theirs) {
        slots.watch.checkBlock(
                slots.call,
                writer,
                Edges.bytesIn(mine),
                Edges.primitivesIn(mine),
                Edges.bytesIn(theirs),
                Edges.primitivesIn(theirs));
        if (!Edges.areCutAlike(mine, theirs)) {
            throw new TruncationException(slots.call.kind() + ": rank " + writer + " sends rank " + rank
                    + " several blocks, of other sizes than it expects. Each edge's two ends must agree.");
        }
        if (!receives.hasOrderOf(writer, theirs)) {
            throw differentOrder(writer);
        }
    }

    private void compareOwn(int received, int sent) {
        int own = receives.primitives(received);
        int given = sends.primitives(sent);
        slots.watch.checkBlock(slots.call, rank, receives.lengths[received], own, sends.lengths[sent], given);
        if (own != 0 && given != 0 && receives.signature(received) != sends.signature(sent)) {
            throw differentOrder(rank);
        }
    }

    private TuttiException differentOrder(int writer) {
        return new TuttiException(slots.call.kind() + ": the datatypes of rank " + rank + " and rank " + writer
                + " hold different primitives, or hold them in a different order.");
    }
}
