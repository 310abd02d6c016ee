package dev.tutti.transport.shm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.transport.RemoteMemory;
import dev.tutti.transport.contract.Ranks;
import dev.tutti.transport.contract.Settings;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CrossMemoryAttachTest {
    private final ShmComponent shm = new ShmComponent();
    private final MemorySegment source = Arena.ofAuto().allocateFrom(JAVA_BYTE, noise());
    private final MemorySegment target = Arena.ofAuto().allocate(source.byteSize());

    private static byte[] noise() {
        byte[] bytes = new byte[1_000_003];
        new Random(3).nextBytes(bytes);
        return bytes;
    }

    @Test
    void aBadAddressOrTargetFailsThatReadAlone() throws IOException {
        try (Ranks ranks = new Ranks(shm, Settings.DEFAULTS, 2)) {
            RemoteMemory remote = ranks.get(0).endpoint(1).remoteMemory().orElseThrow();

            assertThat(remote.read(8, target)).isFalse();
            assertThat(remote.read(source.address(), MemorySegment.ofArray(new byte[8])))
                    .isFalse();
            assertThat(remote.read(source.address(), target.asReadOnly())).isFalse();

            assertThat(remote.read(source.address(), target)).isTrue();
            assertThat(target.mismatch(source)).isEqualTo(-1);
        }
    }

    @Test
    void aPeerThatHasLeftIsNotBelievedThoughItsProcessLives() throws IOException {
        try (Ranks ranks = new Ranks(shm, Settings.DEFAULTS, 2)) {
            RemoteMemory remote = ranks.get(0).endpoint(1).remoteMemory().orElseThrow();
            assertThat(remote.read(source.address(), target)).isTrue();

            ranks.get(1).close();

            assertThat(remote.read(source.address(), target)).isFalse();
        }
    }

    @Test
    void isTurnedOffByItsParameter() throws IOException {
        Settings off = Settings.DEFAULTS.with(ShmComponent.SINGLE_COPY, false);
        try (Ranks ranks = new Ranks(shm, off, 2)) {
            assertThat(ranks.get(0).endpoint(1).remoteMemory()).isEmpty();
            assertThat(shm.capabilities(off).attributes()).containsExactly("shared_memory");
            assertThat(shm.capabilities(off).describe()).containsEntry("single_copy", "no: single_copy = false");
        }
    }
}
