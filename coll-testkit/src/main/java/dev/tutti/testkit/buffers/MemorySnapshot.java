package dev.tutti.testkit.buffers;

import dev.tutti.testkit.buffers.CaseBuffer.Span;
import dev.tutti.testkit.model.Case;
import dev.tutti.testkit.model.Primitive;
import dev.tutti.testkit.model.SeededRandom;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** All of a rank's memory as it was before one run of a call, to compare with what the run leaves. */
public final class MemorySnapshot {
    private final RankCall call;
    private final int run;
    private final Primitive primitive;
    private final Map<GuardedMemory, long[]> before = new LinkedHashMap<>();

    MemorySnapshot(RankCall call, int run) {
        this.call = call;
        this.run = run;
        primitive = call.test.arithmetic().primitive;
        var random = SeededRandom.at(~call.test.seed(), run, call.rank);
        for (CaseBuffer buffer : List.of(call.send, call.receive)) {
            for (GuardedMemory region : buffer.regions) {
                before.computeIfAbsent(region, _ -> SeededRandom.values(primitive, region.cells, random));
            }
        }
        for (int block = 0; block < call.inputs.size(); block++) {
            write(call.model.sent(call.rank, block, run), call.inputs.get(block), before);
        }
        before.forEach(GuardedMemory::store);
    }

    /** Returns the first difference from the model: in a result, or else in memory that the call must leave alone. */
    public Optional<String> fault() {
        Map<GuardedMemory, long[]> after = new LinkedHashMap<>();
        before.keySet().forEach(region -> after.put(region, region.load()));
        for (int block = 0; block < call.outputs.size(); block++) {
            Span span = call.outputs.get(block);
            long[] expected = call.model.expected(call.rank, block, run).orElse(null);
            if (expected != null) {
                long[] actual = read(span, after);
                for (int i = 0; i < actual.length; i++) {
                    if (actual[i] != expected[i] && !isRounded(expected[i], actual[i])) {
                        String where = call.outputs.size() == 1 ? "the result" : "block " + block + " of the result";
                        return Optional.of("value %d of %s is %s, but should be %s"
                                .formatted(i, where, primitive.show(actual[i]), primitive.show(expected[i])));
                    }
                }
                write(actual, span, before);
            }
        }
        if (call.test.inPlace() && call.model.scattersResult()) { // what follows the result is unspecified
            call.inputs.forEach(span -> write(read(span, after), span, before));
        }
        return before.keySet().stream()
                .flatMap(region -> strayWrite(region, cells(region, after)).stream())
                .findFirst();
    }

    /** Returns the bits of a result of one block. */
    public long[] result() {
        Span span = call.outputs.getFirst();
        return read(span, Map.of(span.region(), span.region().load()));
    }

    private boolean isRounded(long expected, long actual) {
        return Case.reduces(call.test.kind()) && call.test.arithmetic().accepts(expected, actual);
    }

    private Optional<String> strayWrite(GuardedMemory region, long[] after) {
        int cell = Arrays.mismatch(cells(region, before), after);
        if (cell < 0) {
            return Optional.empty();
        }
        String buffer = call.receive.regions.contains(region) ? "receive buffer" : "send buffer";
        return Optional.of(
                region.isGuard(cell)
                        ? "memory outside the " + buffer + " was changed"
                        : "the " + buffer + " was changed where no result belongs, "
                                + (cell - region.cellOf(0)) * primitive.size + " B from its first value");
    }

    private static long[] read(Span span, Map<GuardedMemory, long[]> memory) {
        long[] cells = cells(span.region(), memory);
        long[] values = new long[span.length()];
        Arrays.setAll(values, i -> cells[span.region().cellOf(span.first() + i)]);
        return values;
    }

    private static void write(long[] values, Span span, Map<GuardedMemory, long[]> memory) {
        long[] cells = cells(span.region(), memory);
        for (int i = 0; i < values.length; i++) {
            cells[span.region().cellOf(span.first() + i)] = values[i];
        }
    }

    private static long[] cells(GuardedMemory region, Map<GuardedMemory, long[]> memory) {
        return Objects.requireNonNull(memory.get(region));
    }
}
