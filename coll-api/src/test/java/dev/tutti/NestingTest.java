package dev.tutti;

import static dev.tutti.Datatype.LONG;
import static dev.tutti.Refusals.assertRefused;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.datatype.Stripe;
import java.lang.foreign.MemoryLayout;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class NestingTest {
    private static final int LIMIT = 256;
    private static final String REFUSAL = "more than 256 levels";

    @Test
    void theDeepestTypesMoveTheirBytesOnHalfADefaultStack() throws Exception {
        FutureTask<Void> task = new FutureTask<>(
                () -> {
                    assertTakesEveryOtherLong(appended(LIMIT));
                    assertTakesEveryOtherLong(Datatype.of(appendedLayout(LIMIT)));
                },
                null);
        Thread.ofPlatform().stackSize(512 << 10).start(task);
        task.get();
    }

    @Test
    void everyConstructorRefusesOneLevelMore() {
        Datatype deepest = Datatype.resized(appended(LIMIT), 0, 8);
        int[] one = {1};
        int[] zero = {0};
        long[] start = {0};
        List<UnaryOperator<Datatype>> constructors = List.of(
                type -> Datatype.contiguous(2, type),
                type -> Datatype.vector(2, 1, 2, type),
                type -> Datatype.hvector(2, 1, 16, type),
                type -> Datatype.indexed(one, zero, type),
                type -> Datatype.hindexed(one, start, type),
                type -> Datatype.indexedBlock(1, zero, type),
                type -> Datatype.hindexedBlock(1, start, type),
                type -> Datatype.struct(new int[] {1, 1}, new long[] {0, 8}, LONG, type),
                type -> Datatype.subarray(one, one, zero, Datatype.Order.ROW_MAJOR, type));
        for (UnaryOperator<Datatype> constructor : constructors) {
            assertRefused("type", REFUSAL, () -> constructor.apply(deepest));
        }
    }

    @Test
    void aLayoutsLevelsCountToo() {
        assertRefused("layout", REFUSAL, () -> Datatype.of(appendedLayout(LIMIT + 1)));
        assertRefused("layout", REFUSAL, () -> Datatype.of(appendedLayout(20_000)));
        assertRefused("type", REFUSAL, () -> Datatype.contiguous(1, Datatype.of(appendedLayout(LIMIT))));
        MemoryLayout sequences = JAVA_LONG;
        for (int i = 0; i < 20_000; i++) {
            sequences = MemoryLayout.sequenceLayout(1, sequences);
        }
        MemoryLayout deep = sequences;
        assertRefused("layout", REFUSAL, () -> Datatype.of(deep));
    }

    @Test
    @SuppressWarnings("restricted") // No address is ever followed.
    void aRefusalCanNameADeepLayout() {
        MemoryLayout deep = appendedLayout(LIMIT - 1);
        assertRefused("layout", "is a union", () -> Datatype.of(MemoryLayout.unionLayout(deep)));
        assertRefused("layout", "is an address", () -> Datatype.of(ADDRESS.withTargetLayout(deep)));
    }

    @Test
    void resizingAddsNoLevel() {
        Datatype type = LONG;
        for (int i = 1; i <= 2 * LIMIT; i++) {
            type = Datatype.resized(type, 0, i);
        }
        assertThat(type.extent()).isEqualTo(2 * LIMIT);
    }

    private static void assertTakesEveryOtherLong(Datatype type) {
        Data data = Data.of(LongStream.rangeClosed(0, 2 * LIMIT).toArray()).as(1, type);
        long[] packed = new long[LIMIT + 1];
        data.copyTo(Data.of(packed));
        assertThat(packed)
                .isEqualTo(LongStream.rangeClosed(0, LIMIT).map(i -> 2 * i).toArray());
        assertThat(Stripe.at(type, 1, 0).displacement()).isZero();
    }

    private static Datatype appended(int levels) {
        Datatype type = LONG;
        for (int i = 1; i <= levels; i++) {
            type = Datatype.struct(new int[] {1, 1}, new long[] {0, 16L * i}, type, LONG);
        }
        return type;
    }

    private static MemoryLayout appendedLayout(int levels) {
        MemoryLayout layout = JAVA_LONG;
        for (int i = 0; i < levels; i++) {
            layout = MemoryLayout.structLayout(layout, MemoryLayout.paddingLayout(8), JAVA_LONG);
        }
        return layout;
    }
}
