package dev.tutti.testkit.check;

/**
 * A symbolic value: one rank's data, or an expression over several ranks' data. Two 64-bit fingerprints stand for the
 * operands and the tree, which keeps a term's size constant among a thousand ranks.
 *
 * @param first the rank of the leftmost operand
 * @param count the number of operands
 * @param inOrder whether they are consecutive ranks, from left to right
 * @param operands a fingerprint of which ranks they are, in any order
 * @param tree a fingerprint of the whole expression
 */
record Term(int first, int count, boolean inOrder, long operands, long tree) {
    static Term of(int rank) {
        long fingerprint = mix(rank + 1L);
        return new Term(rank, 1, true, fingerprint, fingerprint);
    }

    /** Returns the data of so many consecutive ranks, combined from the left. */
    static Term of(int first, int count) {
        Term term = of(first);
        for (int rank = first + 1; rank < first + count; rank++) {
            term = term.combine(of(rank));
        }
        return term;
    }

    Term combine(Term right) {
        boolean ordered = inOrder && right.inOrder && first + count == right.first;
        return new Term(first, count + right.count, ordered, operands + right.operands, mix(mix(tree) + right.tree));
    }

    boolean hasOperandsOf(Term other) {
        return count == other.count && operands == other.operands;
    }

    @Override
    public String toString() {
        if (count == 1) {
            return "the data of rank " + first;
        }
        return inOrder ? "the data of ranks " + first + " to " + (first + count - 1) : count + " contributions";
    }

    private static long mix(long value) {
        long bits = (value ^ (value >>> 31)) * 0x9E3779B97F4A7C15L;
        bits = (bits ^ (bits >>> 29)) * 0xD1342543DE82EF95L;
        return bits ^ (bits >>> 32);
    }
}
