package dev.tutti.coll.tuned.selector;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.Shape;
import dev.tutti.coll.tuned.rules.MessageSize;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Open MPI's fixed decisions. Its scan and exscan have none, and are linear. */
final class OpenMpiThresholds {
    /** Within a collective and kind of op the rows rise by ranks, and then by bytes from 0. */
    private static final List<Row> ROWS = Resources.text("ompi.csv")
            .lines()
            .filter(line -> !line.startsWith("#"))
            .skip(1)
            .map(line -> Row.of(line.split(",", -1)))
            .toList();

    private record Row(Kind kind, String op, int fromRanks, long fromBytes, String algorithm) {
        static Row of(String[] cells) {
            Kind kind = Kind.valueOf(cells[0].toUpperCase(Locale.ROOT));
            return new Row(kind, cells[1], Integer.parseInt(cells[2]), Long.parseLong(cells[3]), cells[4]);
        }

        boolean isReachedBy(Shape shape) {
            return kind == shape.kind()
                    && (op.equals("any") || op.equals("commutative") == shape.commutative())
                    && fromRanks <= shape.size()
                    && fromBytes <= shape.bytes();
        }
    }

    private OpenMpiThresholds() {}

    static @Nullable Proposal propose(Shape shape) {
        if (shape.kind() == Kind.SCAN || shape.kind() == Kind.EXSCAN) {
            return new Proposal.Stated("linear", "the ompi selector");
        }
        for (Row row : ROWS.reversed()) {
            if (row.isReachedBy(shape)) {
                MessageSize meaning = MessageSize.inThresholds(shape.kind());
                String size = meaning == MessageSize.UNUSED
                        ? ")"
                        : ", bytes from " + row.fromBytes() + "), as " + meaning + " is " + meaning.of(shape) + " B";
                return new Proposal.Stated(row.algorithm(), "the ompi selector (ranks from " + row.fromRanks() + size);
            }
        }
        return null;
    }
}
