package dev.tutti;

import dev.tutti.JoinedMemory.Parts;
import dev.tutti.datatype.Footprint.Block;
import dev.tutti.datatype.Footprint.Piece;
import dev.tutti.datatype.OverlapSearch;
import dev.tutti.datatype.Stripe;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/** Tells, without approximation, whether two packed bytes of one {@link Data} lie in the same place. */
final class SelfOverlap {
    /** For each array, and for all memory off the heap, the pieces of it that the view touches. */
    private final IdentityHashMap<Object, List<Piece>> byOwner = new IdentityHashMap<>();

    private SelfOverlap() {}

    static boolean of(Data data) {
        if (!data.contiguous && data.type().overlapsItself(data.count())) {
            return true;
        }
        return data.base instanceof Parts parts && ofJoined(data, parts);
    }

    private static boolean ofJoined(Data data, Parts parts) {
        if (data.bytes() == 0 || !overlap(parts)) {
            return false;
        }
        // The view may leave out the parts that overlap.
        SelfOverlap view = new SelfOverlap();
        view.add(data, 0, data.bytes());
        return view.overlaps();
    }

    private static boolean overlap(Parts parts) {
        Boolean known = parts.overlap();
        if (known == null) {
            known = !parts.areSeparateArrays() && examine(parts);
            parts.setOverlap(known);
        }
        return known;
    }

    private static boolean examine(Parts parts) {
        SelfOverlap whole = new SelfOverlap();
        // Blocks of one view of disjoint rows are compared where they lie in that view, and not row by row.
        boolean inOneView = parts.part(0).base instanceof Parts rows && !overlap(rows) && haveOneBase(parts);
        for (int i = 0; i < parts.count(); i++) {
            Data part = parts.part(i);
            if (inOneView) {
                whole.addPiece(part, elements(part));
            } else {
                whole.add(part, 0, part.bytes());
            }
        }
        return whole.overlaps();
    }

    private static boolean haveOneBase(Parts parts) {
        for (int i = 1; i < parts.count(); i++) {
            if (parts.part(i).base != parts.part(0).base) {
                return false;
            }
        }
        return true;
    }

    private boolean overlaps() {
        for (List<Piece> pieces : byOwner.values()) {
            boolean oneBlock = pieces.size() == 1 && pieces.getFirst().footprint() instanceof Block;
            if (!oneBlock && OverlapSearch.among(pieces)) {
                return true;
            }
        }
        return false;
    }

    /** Adds a packed range that is not empty. */
    private void add(Data data, long from, long length) {
        if (data.contiguous) {
            addBlocks(data, new Stripe(from, length, 1, 0));
        } else if (length == data.bytes() && !(data.base instanceof Parts)) {
            addPiece(data, elements(data));
        } else {
            for (long done = 0; done < length; ) {
                Stripe stripe = Stripe.at(data.type(), data.count(), from + done);
                long block = Math.min(stripe.length(), length - done);
                long count = Math.min(stripe.count(), (length - done) / block);
                long displacement = stripe.displacement() - data.type().map.first();
                addBlocks(data, new Stripe(displacement, block, count, stripe.stride()));
                done += block * count;
            }
        }
    }

    /** Adds blocks at a displacement from the data's first packed byte. */
    private void addBlocks(Data data, Stripe blocks) {
        if (data.base instanceof Parts parts) {
            for (long i = 0; i < blocks.count(); i++) {
                addJoined(parts, data.start + blocks.displacement() + i * blocks.stride(), blocks.length());
            }
        } else {
            Piece first = new Piece(blocks.displacement(), new Block(blocks.length()));
            addPiece(data, first.repeated(blocks.count(), blocks.stride()));
        }
    }

    private void addJoined(Parts parts, long address, long length) {
        long done = 0;
        for (int i = parts.find(address); done < length; i++) {
            long inPart = Math.min(length - done, parts.start(i + 1) - address - done);
            add(parts.part(i), address + done - parts.start(i), inPart);
            done += inPart;
        }
    }

    private void addPiece(Data data, Piece piece) {
        Object owner = data.memory.owner(data.base);
        List<Piece> pieces = byOwner.get(owner);
        if (pieces == null) {
            pieces = new ArrayList<>(1);
            byOwner.put(owner, pieces);
        }
        pieces.add(piece.shifted(data.memory.position(data.base) + data.start));
    }

    private static Piece elements(Data data) {
        return data.contiguous
                ? new Piece(0, new Block(data.bytes()))
                : data.type().elementOverlap().piece(data.count());
    }
}
