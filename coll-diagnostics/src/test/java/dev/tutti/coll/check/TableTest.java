package dev.tutti.coll.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Topology;
import dev.tutti.coll.Membership;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class TableTest {
    @Test
    void aThousandRanksWithManyCallsFitOnAScreenAndKeepTheOddOne() {
        Table table = new Table(Seats.of(new World(1_000)));
        for (int rank = 0; rank < 1_000; rank++) {
            table.add(rank, rank == 777 ? "scan()" : "barrier()", "App.java:" + rank % 50);
        }
        table.keep(777);
        assertThat(table.toString().lines()).hasSizeLessThan(16).allMatch(line -> line.length() < 100);
        assertThat(table.toString().replaceAll(" +", " "))
                .contains(
                        "\n 0, 50, 100, 150, 200, 250, ... (20 in all) barrier() App.java:0",
                        "\n 777 scan() App.java:27",
                        "(799 in all) (other calls)");
    }

    private record World(int size) implements Membership {
        @Override
        public int rank() {
            return 0;
        }

        @Override
        public int remoteSize() {
            return 0;
        }

        @Override
        public String host(int rank) {
            return "";
        }

        @Override
        public Optional<Topology> topology() {
            return Optional.empty();
        }
    }
}
