package dev.tutti.system.tuned;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Collective;
import dev.tutti.Collective.Kind;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Op;
import dev.tutti.Tutti;
import dev.tutti.base.algorithm.AlgorithmCatalogue;
import dev.tutti.coll.CollComponent;
import dev.tutti.coll.CollModule;
import dev.tutti.coll.CollQuery;
import dev.tutti.coll.Offer;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class ChoiceByPrimitiveTest {
    /** Takes the allreduces of floats and ints, and notes the primitive of each shape that it plans. */
    private record FloatsAndInts(List<Datatype> planned) implements CollComponent {
        @Override
        public String name() {
            return "narrow";
        }

        @Override
        public String description() {
            return "Reduces floats and ints.";
        }

        @Override
        public Offer query(CollQuery query) {
            return Offer.of(100, Set.of(Kind.ALLREDUCE), context -> {
                CollModule own = context.scheduled(shape -> {
                    planned.add(shape.primitive().orElseThrow());
                    return AlgorithmCatalogue.of(Kind.ALLREDUCE).getFirst();
                });
                return call -> call.primitive()
                                .filter(Set.of(Datatype.FLOAT, Datatype.INT)::contains)
                                .isPresent()
                        ? own.prepare(call)
                        : context.below().prepare(call);
            });
        }
    }

    private final List<Datatype> planned = new CopyOnWriteArrayList<>();
    private final Tutti.Builder job = Tutti.builder().component(new FloatsAndInts(planned));

    private static Optional<Datatype> ofReducing(int count, Datatype type) {
        return Collective.allreduce(Data.of(new byte[64]).as(count, type), Op.SUM)
                .primitive();
    }

    @Test
    void aReductionHasAPrimitiveIfItsDataHoldsExactlyOne() {
        assertThat(ofReducing(2, Datatype.BYTE)).contains(Datatype.BYTE);
        assertThat(ofReducing(2, Datatype.DOUBLE)).contains(Datatype.DOUBLE);
        assertThat(ofReducing(2, Datatype.FLOAT_COMPLEX)).contains(Datatype.FLOAT);
        assertThat(ofReducing(2, Datatype.vector(2, 1, 2, Datatype.SHORT))).contains(Datatype.SHORT);
        assertThat(ofReducing(2, Datatype.DOUBLE_INT)).isEmpty();
        assertThat(ofReducing(0, Datatype.FLOAT)).isEmpty();
        assertThat(Collective.bcast(Data.of(new float[2]), 0).primitive()).isEmpty();
    }

    @Test
    void ranksWithDifferentDatatypesChooseAlikeAndEachPrimitiveHasItsOwnPlan() {
        job.execute(2, world -> {
            float[] floats = {1.5f, 2};
            int[] ints = {3, 4};
            long[] longs = {5};
            Datatype both = Datatype.contiguous(2, Datatype.FLOAT);
            world.allreduce(
                    world.rank() == 0 ? Data.of(floats) : Data.of(floats).as(1, both), Op.SUM);
            world.allreduce(Data.of(ints), Op.SUM);
            world.allreduce(Data.of(longs), Op.SUM);
            world.allreduce(world.rank() == 0 ? Data.of(new float[0]) : Data.empty(), Op.SUM);
            assertThat(floats).containsExactly(3, 4);
            assertThat(ints).containsExactly(6, 8);
            assertThat(longs).containsExactly(10);
        });
        assertThat(planned).containsExactlyInAnyOrder(Datatype.FLOAT, Datatype.FLOAT, Datatype.INT, Datatype.INT);
    }

    @Test
    void ranksThatDisagreeOnThePrimitiveAreToldSoThoughTheyAreInDifferentModules() {
        assertThatThrownBy(() -> job.execute(
                        2,
                        world -> world.allreduce(
                                world.rank() == 0 ? Data.of(new float[2]) : Data.of(new byte[8]), Op.SUM)))
                .hasMessageContainingAll("allreduce(2 x FLOAT, SUM)", "allreduce(8 B, SUM)");
    }
}
