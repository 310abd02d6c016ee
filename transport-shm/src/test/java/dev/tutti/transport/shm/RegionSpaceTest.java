package dev.tutti.transport.shm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.transport.contract.Ranks;
import dev.tutti.transport.contract.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class RegionSpaceTest {
    private static final long MIB = 1 << 20;
    private static final int RANKS = 4;

    private final AtomicLong free = new AtomicLong(10 * MIB);

    @Test
    void aRegionMayTakeWhatTheUnopenedRingsLeave() {
        assertThatCode(() -> space(2 * MIB).require(7 * MIB)).doesNotThrowAnyException();
        assertThatThrownBy(() -> space(4 * MIB).require(7 * MIB)).hasMessageContainingAll("rings", "--shm-size");
    }

    @Test
    void ranksThatCreateRegionsAtOnceLeaveTheRingsTheirRoomInAnyInterleaving() {
        for (int seed = 0; seed < 100; seed++) {
            Random random = new Random(seed);
            free.set(10 * MIB);
            long[] lacking =
                    random.longs(RANKS, 1, 200).map(n -> n * RegionSpace.STEP).toArray();
            boolean[] allowed = new boolean[RANKS];
            for (int step = 0; step < 4000; step++) {
                int rank = random.nextInt(RANKS);
                if (allowed[rank]) {
                    free.addAndGet(-RegionSpace.STEP);
                    lacking[rank] -= RegionSpace.STEP;
                    allowed[rank] = false;
                } else if (lacking[rank] > 0) {
                    try {
                        space(6 * MIB).require(lacking[rank]);
                        allowed[rank] = true;
                    } catch (IOException _) {
                        lacking[rank] = 0;
                    }
                }
            }
            assertThat(free).as("seed %d", seed).hasValueGreaterThanOrEqualTo(6 * MIB);
        }
    }

    @Test
    void aMailboxTellsHowManyRingsAreOpen() throws IOException {
        try (Ranks ranks = new Ranks(new ShmComponent(), Settings.DEFAULTS, RANKS)) {
            MailboxFile file =
                    ShmAddress.decode(ranks.get(0).transport.address()).file();
            assertThat(file.openRings(RANKS)).isZero();

            ranks.pass(1, 0, 8);
            ranks.pass(3, 0, 8);

            assertThat(file.openRings(RANKS)).isEqualTo(2);
        }
    }

    private RegionSpace space(long unopened) {
        return new RegionSpace(Path.of("shm"), free::get, RANKS, 6 * MIB, () -> unopened);
    }
}
