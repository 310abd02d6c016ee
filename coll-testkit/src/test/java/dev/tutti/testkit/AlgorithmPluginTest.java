package dev.tutti.testkit;

import static dev.tutti.testkit.WrongPluginsTest.failure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Collective.Kind;
import dev.tutti.Datatype;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.AlgorithmComponent;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import dev.tutti.mca.Component;
import dev.tutti.mca.Parameter;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** A sound algorithm passes the inherited suite, and wrong ones fail it. */
class AlgorithmPluginTest extends CollConformance {
    @Override
    protected Component component() {
        return new Ring(Integer.MAX_VALUE, Optional.empty());
    }

    @Test
    void aRingThatStopsEarlyFailsInJobs() {
        assertThat(failure(Conformance.of(new Ring(3, Optional.empty())), "allgather my_ring, in jobs"))
                .contains("blocking allgather on 5 ranks, 1 x INT");
    }

    @Test
    void aFaultBeyondNineRanksIsFoundOnSymbols() {
        assertThat(failure(Conformance.of(new Ring(40, Optional.empty())), "allgather my_ring, on symbols"))
                .contains("my_ring", "42");
    }

    @Test
    void anAlgorithmThatAlwaysStandsAsideFails() {
        assertThat(failure(Conformance.of(new Ring(99, Optional.of("it is shy"))), "allgather my_ring, in jobs"))
                .contains("allgather my_ring was never selected", "it is shy");
    }

    @Test
    void aSampleForcesTheAlgorithmToo() {
        assertThatThrownBy(() -> Conformance.of(new Ring(0, Optional.empty())).sample(Kind.ALLGATHER, 2, 5))
                .hasMessageContainingAll("allgather on 2 ranks", "coll_tuned_allgather_algorithm=my_ring");
    }

    @Test
    void anAlgorithmForOnePrimitiveIsCheckedWithTheTestsParameters() {
        Conformance suite = Conformance.of(new FloatsUnreduced()).set("algorithm_floats_enable", "true");

        assertThat(failure(suite, "allreduce floats, on symbols")).contains("floats is wrong", "of FLOAT");
        assertThat(failure(suite, "allreduce floats, in jobs")).contains("on 2 ranks", "x FLOAT");
    }

    private record FloatsUnreduced() implements AlgorithmComponent, Algorithm {
        private static final Parameter<Boolean> ENABLE =
                Parameter.flag("enable", false).help("Takes calls.");

        @Override
        public List<Parameter<?>> parameters() {
            return List.of(ENABLE);
        }

        @Override
        public String name() {
            return "floats";
        }

        @Override
        public String description() {
            return "Leaves each rank with its own floats.";
        }

        @Override
        public List<Algorithm> algorithms() {
            return List.of(this);
        }

        @Override
        public Kind kind() {
            return Kind.ALLREDUCE;
        }

        @Override
        public Optional<String> obstacle(Shape shape) {
            return shape.parameters().get(ENABLE) && shape.primitive().equals(Optional.of(Datatype.FLOAT))
                    ? Optional.empty()
                    : Optional.of("it takes floats");
        }

        @Override
        public void plan(Shape shape, Schedule.Builder schedule) {
            schedule.copy(shape.input(), shape.output());
        }
    }

    private record Ring(int mostRounds, Optional<String> excuse) implements AlgorithmComponent, Algorithm {
        @Override
        public String name() {
            return "my_ring";
        }

        @Override
        public String description() {
            return "Passes blocks round a ring.";
        }

        @Override
        public List<Algorithm> algorithms() {
            return List.of(this);
        }

        @Override
        public Kind kind() {
            return Kind.ALLGATHER;
        }

        @Override
        public Optional<String> obstacle(Shape shape) {
            return excuse;
        }

        @Override
        public void plan(Shape shape, Schedule.Builder schedule) {
            int rank = shape.rank();
            int size = shape.size();
            schedule.copy(shape.input(), shape.output(rank));
            for (int round = 0; round < Math.min(mostRounds, size - 1); round++) {
                schedule.round()
                        .send(shape.output((rank + size - round) % size), (rank + 1) % size)
                        .receive(shape.output((rank + size - round - 1) % size), (rank + size - 1) % size);
            }
        }
    }
}
