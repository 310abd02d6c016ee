package dev.tutti.system.window;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Window;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import org.junit.jupiter.api.Test;

class SharedWindowTest {
    @Test
    void ranksStoreStraightIntoEachOthersSegments() {
        Setup.over("shm").execute(3, world -> {
            try (Window window = world.allocateSharedWindow(world.rank() == 1 ? 3 : 0, 1)) {
                window.segment(1).set(ValueLayout.JAVA_BYTE, world.rank(), (byte) (10 + world.rank()));
                window.fence();
                assertThat(window.segment(1).toArray(ValueLayout.JAVA_BYTE)).containsExactly(10, 11, 12);
                assertThat(window.segment(0).byteSize()).isZero();
            }
        });
    }

    @Test
    void closingTheJobFreesItsWindows() {
        List<MemorySegment> segments =
                Setup.over("shm").run(2, world -> world.allocateWindow(8, 1).segment());
        assertThat(segments).noneMatch(segment -> segment.scope().isAlive());
    }
}
