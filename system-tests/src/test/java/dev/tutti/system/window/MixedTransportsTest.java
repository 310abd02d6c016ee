package dev.tutti.system.window;

import dev.tutti.Communicator;
import dev.tutti.Window;
import java.util.function.BiConsumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ranks 0 and 1 map rank 0's memory, while ranks 2 and 3 reach it over the network. */
class MixedTransportsTest {
    private static void run(Setup network, int bytes, BiConsumer<Communicator, Window> program) throws Exception {
        Setup.separately(4, rank -> Setup.over((rank < 2 ? "shm," : "") + network.transport()), world -> {
            Window window = network.expose(world, bytes).window();
            program.accept(world, window);
            window.free();
        });
    }

    @ParameterizedTest
    @ValueSource(strings = "tcp")
    void updatesByMemoryAndByMessagesAreAtomicAgainstEachOther(String network) throws Exception {
        Setup setup = new Setup(network, Setup.Kind.ALLOCATED);
        run(setup, AtomicsTest.CONTESTED, (world, window) -> AtomicsTest.contend(setup, world, window));
    }

    @ParameterizedTest
    @ValueSource(strings = "tcp")
    void locksByMemoryAndByMessagesExcludeEachOther(String network) throws Exception {
        Setup setup = new Setup(network, Setup.Kind.ALLOCATED);
        run(setup, 16, (world, window) -> EpochsTest.countUnderLocks(setup, world, window));
    }
}
