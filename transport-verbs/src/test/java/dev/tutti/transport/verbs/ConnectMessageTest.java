package dev.tutti.transport.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.transport.Secret;
import dev.tutti.transport.verbs.ibv.DevicePort;
import org.junit.jupiter.api.Test;

class ConnectMessageTest {
    private static final Secret SECRET = new Secret("the job's secret");
    private static final ConnectMessage MESSAGE =
            new ConnectMessage(3, 1, 17, 0xabcdef, Lane.FRAMES, ConnectMessage.Stage.CONNECTED);

    private final byte[] bytes = MESSAGE.encode(SECRET, address(1), address(2));

    private static VerbsAddress address(long id) {
        return new VerbsAddress(
                id, DevicePort.Kind.ROCE_V2, new DevicePort.Gid(0, 0), 0, true, 0xffff, 1, 1, 3, 16, 1024, 2);
    }

    @Test
    void isBelievedOnlyWithItsSecretAndBetweenItsTwoRanks() {
        assertThat(ConnectMessage.decode(bytes, SECRET, address(1), address(2))).contains(MESSAGE);

        assertThat(ConnectMessage.decode(bytes, new Secret("another"), address(1), address(2)))
                .isEmpty();
        assertThat(ConnectMessage.decode(bytes, SECRET, address(2), address(1))).isEmpty();
        assertThat(ConnectMessage.decode(bytes, SECRET, address(1), address(3))).isEmpty();
    }

    @Test
    void isNotBelievedWithAnyByteChanged() {
        for (int i = 0; i < bytes.length; i++) {
            byte[] changed = bytes.clone();
            changed[i] ^= 1;
            assertThat(ConnectMessage.decode(changed, SECRET, address(1), address(2)))
                    .isEmpty();
        }
    }
}
