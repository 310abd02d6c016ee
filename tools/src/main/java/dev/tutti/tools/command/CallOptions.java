package dev.tutti.tools.command;

import dev.tutti.Collective.Kind;
import dev.tutti.launcher.UsageException;
import dev.tutti.mca.text.Units;
import dev.tutti.tools.bench.JavaPrimitive;
import dev.tutti.tools.cost.ModelCall;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of the commands that describe a call without running it. */
final class CallOptions {
    /** With the most ranks, the bytes of a whole call still fit in a long. */
    private static final long LARGEST_BLOCK = 1L << 40;

    @Option(names = "--in-place", description = "The call has one buffer.")
    private boolean inPlace;

    @Option(names = "--non-commutative", description = "The op must be applied in rank order.")
    private boolean nonCommutative;

    @Option(
            names = "--type",
            paramLabel = "PRIMITIVE",
            description = "What the data holds: ${COMPLETION-CANDIDATES} (default: double, where the size allows).")
    private @Nullable JavaPrimitive type;

    ModelCall of(Kind kind, int ranks, long bytes) {
        if (type == null) {
            return new ModelCall(kind, ranks, bytes, inPlace, !nonCommutative);
        }
        type.checkWholeElements("size", bytes);
        return new ModelCall(kind, ranks, bytes, type.datatype(), inPlace, !nonCommutative);
    }

    static long blockBytes(String what, String size) {
        long bytes = Arguments.parse(what, size, Units::parseBytes);
        if (bytes > LARGEST_BLOCK) {
            throw new UsageException(what + " \"" + size + "\": at most " + Units.formatBytes(LARGEST_BLOCK) + ".");
        }
        return bytes;
    }
}
