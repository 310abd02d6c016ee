package dev.tutti.testkit.buffers;

import dev.tutti.testkit.buffers.CaseBuffer.Span;
import dev.tutti.testkit.model.PredefinedType;
import dev.tutti.testkit.model.SeededRandom;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** All of a rank's memory as it was before one run of a call, to compare with what the run leaves. */
public final class MemorySnapshot {
    private final RankCall call;
    private final int run;
    private final PredefinedType type;
    private final Map<GuardedMemory, ByteBuffer> before = new LinkedHashMap<>();

    MemorySnapshot(RankCall call, int run) {
        this.call = call;
        this.run = run;
        type = call.test.arithmetic().type();
        var random = SeededRandom.at(~call.test.seed(), run, call.rank);
        for (CaseBuffer buffer : List.of(call.send, call.receive)) {
            for (GuardedMemory region : buffer.regions) {
                before.computeIfAbsent(region, _ -> region.randomContents(random));
            }
        }
        for (int block = 0; block < call.inputs.size(); block++) {
            write(call.model.sent(call.rank, block, run), call.inputs.get(block));
        }
        before.forEach(GuardedMemory::store);
    }

    /** Returns the first difference from the model: in a result, or else in memory that the call must leave alone. */
    public Optional<String> fault() {
        Map<GuardedMemory, ByteBuffer> after = new LinkedHashMap<>();
        before.keySet().forEach(region -> after.put(region, region.load()));
        for (int block = 0; block < call.outputs.size(); block++) {
            Span span = call.outputs.get(block);
            long[] expected = call.model.expected(call.rank, block, run).orElse(null);
            if (expected != null) {
                ByteBuffer contents = contents(span.region(), after);
                long[] actual = read(span, contents);
                int wrong = call.model.firstWrongValue(expected, actual);
                if (wrong >= 0) {
                    String where = call.outputs.size() == 1 ? "the result" : "block " + block + " of the result";
                    return Optional.of("value %d of %s is %s, but should be %s"
                            .formatted(wrong, where, type.show(actual, wrong), type.show(expected, wrong)));
                }
                allowChanges(span, contents);
            }
        }
        if (call.test.inPlace() && call.model.scattersResult()) { // what follows the result is unspecified
            call.inputs.forEach(span -> allowChanges(span, contents(span.region(), after)));
        }
        return before.keySet().stream()
                .flatMap(region -> strayWrite(region, contents(region, after)).stream())
                .findFirst();
    }

    /** Returns the bits of a result of one block. */
    public long[] result() {
        Span span = call.outputs.getFirst();
        return read(span, span.region().load());
    }

    private Optional<String> strayWrite(GuardedMemory region, ByteBuffer after) {
        int offset = contents(region, before).mismatch(after);
        if (offset < 0) {
            return Optional.empty();
        }
        String buffer = call.receive.regions.contains(region) ? "receive buffer" : "send buffer";
        return Optional.of(
                region.isGuard(offset)
                        ? "memory outside the " + buffer + " was changed"
                        : "the " + buffer + " was changed where no result belongs, " + (offset - region.offsetOf(0))
                                + " B from its first value");
    }

    private long[] read(Span span, ByteBuffer contents) {
        long[] values = new long[span.length() * type.parts];
        for (int i = 0; i < span.length(); i++) {
            type.read(contents, span.offsetOf(i), values, i);
        }
        return values;
    }

    private void write(long[] values, Span span) {
        ByteBuffer contents = contents(span.region(), before);
        for (int i = 0; i < span.length(); i++) {
            type.write(contents, span.offsetOf(i), values, i);
        }
    }

    private void allowChanges(Span span, ByteBuffer after) {
        ByteBuffer contents = contents(span.region(), before);
        for (int i = 0; i < span.length(); i++) {
            type.copy(after, contents, span.offsetOf(i));
        }
    }

    private static ByteBuffer contents(GuardedMemory region, Map<GuardedMemory, ByteBuffer> memory) {
        return Objects.requireNonNull(memory.get(region));
    }
}
