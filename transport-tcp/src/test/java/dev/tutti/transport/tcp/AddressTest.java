package dev.tutti.transport.tcp;

import static dev.tutti.transport.tcp.ScriptedPeer.addressOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.tutti.transport.contract.Rank;
import dev.tutti.transport.contract.Ranks;
import dev.tutti.transport.contract.Settings;
import dev.tutti.transport.network.Interfaces;
import dev.tutti.transport.network.Interfaces.Port;
import dev.tutti.transport.network.Subnet;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AddressTest {
    private static final List<Port> PORTS =
            List.of(port("eth0", "10.1.2.3", 24), port("docker0", "172.17.0.1", 16), port("ib0", "fd00:1::5", 64));

    private static Port port(String name, String address, int bits) {
        return new Port(name, new Subnet(InetAddress.ofLiteral(address), bits));
    }

    private static List<InetSocketAddress> sockets(String... addresses) {
        return Stream.of(addresses)
                .map(address -> new InetSocketAddress(InetAddress.ofLiteral(address), 1))
                .toList();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "ib0, eth0 | ib0 eth0",
                "eth | ''",
                "172.16.0.0/12 | docker0",
                "172.16.0.0/16 | ''",
                "10.1.2.3 | eth0",
                "0.0.0.0/0,eth0 | eth0 docker0",
                "fc00::/7 | ib0"
            })
    void aListSelectsByNameAndRangeInItsOwnOrder(String list, String names) {
        assertThat(InterfaceList.parse(list).select(PORTS).stream()
                        .map(Port::name)
                        .collect(Collectors.joining(" ")))
                .isEqualTo(names);
    }

    @ParameterizedTest
    @ValueSource(strings = {"10.1/16", "10.1.0.0/33", "10.1.0.0/", "300.0.0.0/8", "eth0/8", "fd00::/129", "10.1"})
    void aMalformedRangeIsRefused(String list) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> InterfaceList.parse(list))
                .withMessageContaining(list + " is not a range");
    }

    @Test
    void aNeighbourIsTriedFirstAndOurOwnAddressLast() {
        assertThat(new Interfaces(PORTS).likeliestFirst(sockets("172.17.0.1", "10.9.9.9", "fd00:1::6", "10.1.2.4")))
                .isEqualTo(sockets("fd00:1::6", "10.1.2.4", "10.9.9.9", "172.17.0.1"));
    }

    @Test
    void anAddressAtWhichAnotherRankAnswersIsPassedOver() throws IOException {
        TcpComponent tcp = new TcpComponent();
        Settings hasty = Settings.DEFAULTS.with(TcpComponent.LINGER, Duration.ZERO);
        try (Rank caller = new Rank(tcp, hasty, 0, 3, Ranks.SECRET);
                Rank callee = new Rank(tcp, hasty, 1, 3, Ranks.SECRET);
                Rank other = new Rank(tcp, hasty, 2, 3, Ranks.SECRET)) {
            TcpAddress real = addressOf(callee);
            List<InetSocketAddress> both = List.of(
                    addressOf(other).sockets().getFirst(), real.sockets().getFirst());
            caller.connect(1, new TcpAddress(both, real.id(), real.maxPayload()).encode());
            callee.connect(0, caller.transport.address());

            while (!caller.offer(1, 8) && caller.losses.isEmpty() && !Thread.interrupted()) {
                List.of(caller, callee, other).forEach(Rank::poll);
            }

            assertThat(caller.losses).isEmpty();
            assertThat(caller.sent[1]).isEqualTo(1);
        }
    }
}
