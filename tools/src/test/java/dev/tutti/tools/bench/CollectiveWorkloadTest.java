package dev.tutti.tools.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Collective;
import dev.tutti.Collective.Kind;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Tutti;
import dev.tutti.coll.CollComponent;
import dev.tutti.coll.CollQuery;
import dev.tutti.coll.Offer;
import java.lang.foreign.Arena;
import java.util.EnumSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class CollectiveWorkloadTest {
    /** Gives a rank's own floats as the result, and so is exact on one rank but for an error of 1%. */
    private static final class Lossy implements CollComponent {
        @Override
        public String name() {
            return "lossy";
        }

        @Override
        public String description() {
            return "Is off by 1%.";
        }

        @Override
        public Offer query(CollQuery query) {
            return Offer.of(100, Set.of(Kind.ALLREDUCE), context -> call -> context.blocking(call, _ -> distort(call)));
        }

        private static void distort(Collective call) {
            float[] values = new float[(int) call.input().count()];
            call.input().copyTo(Data.of(values));
            for (int i = 0; i < values.length; i++) {
                values[i] *= 1.01f;
            }
            Data.of(values).copyTo(call.output());
        }
    }

    private static void validate(Communicator world, BenchOperation operation, BenchData data) {
        try (Arena arena = Arena.ofShared()) {
            CollectiveWorkload workload = new CollectiveWorkload(world, operation, 200, data, arena);
            if (operation == BenchOperation.ALLREDUCE) {
                assertThat(workload.collective().primitive())
                        .contains(data.type().datatype());
            }
            workload.finish();
        }
    }

    @Test
    void everyCollectivePassesItsCheckOnEveryNumericType() {
        Tutti.builder().execute(3, world -> {
            for (JavaPrimitive type : EnumSet.complementOf(EnumSet.of(JavaPrimitive.BOOLEAN))) {
                for (BufferKind memory : BufferKind.values()) {
                    for (BenchOperation operation : EnumSet.range(BenchOperation.BCAST, BenchOperation.SCAN)) {
                        validate(world, operation, new BenchData(type, memory, 0));
                    }
                }
            }
        });
    }

    @Test
    void aLossyPluginPassesOnlyWithinTheTolerance() {
        Tutti.builder().component(new Lossy()).execute(1, world -> {
            validate(world, BenchOperation.ALLREDUCE, new BenchData(JavaPrimitive.FLOAT, BufferKind.HEAP, 0.02));
            BenchData strict = new BenchData(JavaPrimitive.FLOAT, BufferKind.HEAP, 0.005);
            assertThatThrownBy(() -> validate(world, BenchOperation.ALLREDUCE, strict))
                    .hasMessageContainingAll("element 1 is 3.0", "not 3.0", "--tolerance");
        });
    }
}
