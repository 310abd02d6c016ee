package dev.tutti.transport.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.transport.Secret;
import dev.tutti.transport.verbs.ibv.Port;
import org.junit.jupiter.api.Test;

class GreetingTest {
    private static final Secret SECRET = new Secret("the job's secret");
    private static final Greeting GREETING = new Greeting(3, 1, 17, 0xabcdef, Lane.FRAMES, Greeting.Stage.CONNECTED);

    private final byte[] bytes = GREETING.encode(SECRET, address(1), address(2));

    private static VerbsAddress address(long id) {
        return new VerbsAddress(id, Port.Kind.ROCE_V2, new Port.Gid(0, 0), 0, 1, 1, 3, 16, 1024, 2);
    }

    @Test
    void isBelievedOnlyWithItsSecretAndBetweenItsTwoRanks() {
        assertThat(Greeting.decode(bytes, SECRET, address(1), address(2))).contains(GREETING);

        assertThat(Greeting.decode(bytes, new Secret("another"), address(1), address(2)))
                .isEmpty();
        assertThat(Greeting.decode(bytes, SECRET, address(2), address(1))).isEmpty();
        assertThat(Greeting.decode(bytes, SECRET, address(1), address(3))).isEmpty();
    }

    @Test
    void isNotBelievedWithAnyByteChanged() {
        for (int i = 0; i < bytes.length; i++) {
            byte[] changed = bytes.clone();
            changed[i] ^= 1;
            assertThat(Greeting.decode(changed, SECRET, address(1), address(2))).isEmpty();
        }
    }
}
