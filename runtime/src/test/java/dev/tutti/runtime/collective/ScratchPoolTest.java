package dev.tutti.runtime.collective;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ScratchPoolTest {
    private final ScratchPool pool = new ScratchPool();

    @Test
    void aBlockIsNoLargerThanAskedForAndServesTheNextCall() {
        ScratchPool.Block first = pool.acquire(100_001);
        assertThat(first.data().bytes()).isEqualTo(100_001);
        pool.release(first);
        ScratchPool.Block second = pool.acquire(50_000);
        assertThat(second).isSameAs(first);
        pool.release(second);
        pool.close();
        assertThat(first.arena().scope().isAlive()).isFalse();
    }

    @Test
    void aLargerBlockReplacesTheOneThatItOutgrew() {
        ScratchPool.Block small = pool.acquire(100_000);
        pool.release(small);
        pool.release(pool.acquire(200_000));
        assertThat(small.arena().scope().isAlive()).isFalse();
        pool.close();
    }
}
