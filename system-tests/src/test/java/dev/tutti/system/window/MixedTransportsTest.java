package dev.tutti.system.window;

import dev.tutti.Tutti;
import dev.tutti.Window;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Ranks 0 and 1 map rank 0's memory, while ranks 2 and 3 reach it over the network. */
class MixedTransportsTest {
    static Stream<String> networks() {
        return Setup.transports().filter(transport -> !transport.equals("shm"));
    }

    private static void run(String network, Tutti.RankAction program) throws Exception {
        Setup.separately(4, rank -> Setup.over(rank < 2 ? "shm," + network : network), program);
    }

    @ParameterizedTest
    @MethodSource("networks")
    void updatesByMemoryAndByMessagesAreAtomicAgainstEachOther(String network) throws Exception {
        run(network, world -> {
            Window window = world.allocateWindow(AtomicsTest.CONTESTED, 1);
            AtomicsTest.contend(world, window);
            window.free();
        });
    }

    @ParameterizedTest
    @MethodSource("networks")
    void locksByMemoryAndByMessagesExcludeEachOther(String network) throws Exception {
        run(network, world -> {
            Window window = world.allocateWindow(16, 1);
            EpochsTest.countUnderLocks(world, window);
            window.free();
        });
    }
}
