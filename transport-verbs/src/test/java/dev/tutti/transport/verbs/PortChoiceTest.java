package dev.tutti.transport.verbs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.tutti.transport.contract.Settings;
import dev.tutti.transport.verbs.ibv.DevicePort;
import dev.tutti.transport.verbs.ibv.DevicePort.Kind;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import org.junit.jupiter.api.Test;

class PortChoiceTest {
    private static final DevicePort LINK_LOCAL_V1 = port("mlx5_0", 0, Kind.ROCE_V1, "fe80::1");
    private static final DevicePort LINK_LOCAL = port("mlx5_0", 1, Kind.ROCE_V2, "fe80::1");
    private static final DevicePort IPV4_V1 = port("mlx5_0", 2, Kind.ROCE_V1, "192.0.2.1");
    private static final DevicePort IPV4 = port("mlx5_0", 3, Kind.ROCE_V2, "192.0.2.1");
    private static final DevicePort IPV6 = port("mlx5_0", 5, Kind.ROCE_V2, "2001:db8::1");
    private static final DevicePort OTHER_CARD = port("mlx5_1", 3, Kind.ROCE_V2, "198.51.100.1");
    private static final DevicePort INFINIBAND = port("mlx5_2", 0, Kind.INFINIBAND, "fe80::2");
    private static final List<DevicePort> ROCE = List.of(LINK_LOCAL_V1, LINK_LOCAL, IPV4_V1, IPV4, IPV6, OTHER_CARD);

    private static DevicePort port(String device, int gidIndex, Kind kind, String address) {
        return new DevicePort(
                device, 1, gidIndex, kind, DevicePort.Gid.of(InetAddress.ofLiteral(address)), 0, 3, 1 << 30, 100, true);
    }

    private static DevicePort best(List<DevicePort> ports, Settings settings, String local) throws IOException {
        return PortChoice.inOrder(ports, List.of("mlx5_3 has no active port"), settings, InetAddress.ofLiteral(local))
                .getFirst();
    }

    @Test
    void atEqualSpeedInfinibandComesBeforeRoce() throws IOException {
        assertThat(best(List.of(IPV4, INFINIBAND), Settings.DEFAULTS, "192.0.2.1"))
                .isEqualTo(INFINIBAND);
    }

    @Test
    void onRoceTheJobsOwnAddressComesFirstThenIpv4ThenAGlobalAddress() throws IOException {
        assertThat(best(ROCE, Settings.DEFAULTS, "198.51.100.1")).isEqualTo(OTHER_CARD);
        assertThat(best(ROCE, Settings.DEFAULTS, "2001:db8::1")).isEqualTo(IPV6);
        assertThat(best(ROCE, Settings.DEFAULTS, "127.0.0.1")).isEqualTo(IPV4);
        assertThat(best(List.of(LINK_LOCAL, IPV6), Settings.DEFAULTS, "127.0.0.1"))
                .isEqualTo(IPV6);
    }

    @Test
    void eachPortIsTriedOnceWithItsBestGid() throws IOException {
        assertThat(PortChoice.inOrder(ROCE, List.of(), Settings.DEFAULTS, InetAddress.getLoopbackAddress()))
                .containsExactly(IPV4, OTHER_CARD);
    }

    @Test
    void parametersOverrideTheChoice() throws IOException {
        assertThat(best(ROCE, Settings.DEFAULTS.with(VerbsComponent.DEVICE, "mlx5_1"), "192.0.2.1"))
                .isEqualTo(OTHER_CARD);
        assertThat(best(ROCE, Settings.DEFAULTS.with(VerbsComponent.GID_INDEX, 2), "192.0.2.1"))
                .isEqualTo(IPV4_V1);
    }

    @Test
    void aWishThatNothingFitsIsNamedWithWhatThereIs() {
        assertThatIOException()
                .isThrownBy(() -> best(ROCE, Settings.DEFAULTS.with(VerbsComponent.PORT, 2), "192.0.2.1"))
                .withMessageContainingAll(
                        "port = 2", "mlx5_1 port 1 GID 3 (RoCE v2, 100 Gbit/s, MTU 1024)", "mlx5_3 has no active port");
    }
}
