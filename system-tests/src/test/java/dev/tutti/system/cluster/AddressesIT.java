package dev.tutti.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.system.Command;
import dev.tutti.system.Result;
import dev.tutti.system.Running;
import dev.tutti.tools.Needs;
import dev.tutti.tools.Tool;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Two hosts with awkward networks, whose ranks join by the four variables. */
@Needs(Tool.CLUSTER)
@Tag("slow")
class AddressesIT {
    private Cluster cluster;
    private Host a;
    private Host b;

    static void addDockerBridge(Host host) {
        host.shell("""
                ip link add docker0 type veth peer name container
                ip address add 172.17.0.1/16 dev docker0
                ip link set docker0 up
                ip link set container up
                """);
    }

    @BeforeEach
    void boot() {
        cluster = Cluster.of("a", "b");
        a = cluster.host("a");
        b = cluster.host("b");
    }

    @AfterEach
    void shutDown() {
        if (cluster != null) {
            cluster.close();
        }
    }

    private List<Running> start(String rendezvous, UnaryOperator<Command> more) {
        return cluster.hosts().stream()
                .map(host -> more.apply(host.java(Report.class, "stay")
                                .env("TUTTI_RANK", cluster.hosts().indexOf(host))
                                .env("TUTTI_SIZE", 2)
                                .env("TUTTI_RENDEZVOUS", rendezvous)
                                .env("TUTTI_SECRET", Cluster.SECRET))
                        .start())
                .toList();
    }

    private static void awaitSums(List<Running> ranks) {
        assertThat(ranks.stream()
                        .map(rank -> rank.awaitOutput(out -> out.endsWith("\n")).strip()))
                .containsExactlyElementsOf(Checks.reports("a", "b"));
    }

    private void addSecondNetwork() {
        a.shell("ip address add 10.88.0.1/24 dev eth0");
        b.shell("ip address add 10.88.0.2/24 dev eth0");
    }

    @Test
    void hostsWhoseOwnNamesMeanLoopbackAndWhichShareABridgeAddressNeedNoHelp() {
        a.resolve("127.0.1.1 a", b.address() + " b");
        b.resolve("127.0.1.1 b", "172.17.0.1 a", a.address() + " a");
        cluster.hosts().forEach(AddressesIT::addDockerBridge);
        awaitSums(start("a:7000", UnaryOperator.identity()));
    }

    @Test
    void rankZeroServesBeforeItsPodsFullNameResolves() {
        b.resolve(a.address() + " a.job");

        awaitSums(start("a.job:7000", UnaryOperator.identity()));
    }

    @Test
    void rankZeroRefusesAnUnknownNameThatIsNotItsHosts() {
        Result result = a.java(Report.class)
                .env("TUTTI_RANK", 0)
                .env("TUTTI_SIZE", 2)
                .env("TUTTI_RENDEZVOUS", "b.job:7000")
                .env("TUTTI_SECRET", Cluster.SECRET)
                .run();

        assertThat(result.exitedWith(1).err()).contains("b.job:7000 names a host that does not resolve");
    }

    @Test
    void hostsWithOnlyIpv6InCommonConnect() {
        for (Host host : cluster.hosts()) {
            host.shell("ip -4 address flush dev eth0; ip address add fd77::" + host.name() + "/64 dev eth0 nodad");
            host.resolve("fd77::a a");
            addDockerBridge(host);
        }
        awaitSums(start("a:7000", UnaryOperator.identity()));
    }

    @Test
    void aPreferredNetworkThatDropsEverythingIsPassedOver() {
        addSecondNetwork();
        a.shell("ip neighbour add 10.88.0.2 lladdr 02:00:00:00:00:99 dev eth0");
        b.shell("ip neighbour add 10.88.0.1 lladdr 02:00:00:00:00:99 dev eth0");
        awaitSums(start(
                "10.88.0.1:7000,10.77.0.1:7000",
                rank -> rank.env("TUTTI_MCA_transport_tcp_if_include", "10.88.0.0/24,10.77.0.0/24")));
    }

    @Test
    void includeAndExcludeTakeNamesAndRanges() {
        addSecondNetwork();
        cluster.hosts().forEach(AddressesIT::addDockerBridge);
        awaitSums(start(
                a.address() + ":7000",
                rank -> rank.env("TUTTI_MCA_transport_tcp_if_include", "eth0")
                        .env("TUTTI_MCA_transport_tcp_if_exclude", "10.77.0.0/16")));
        assertThat(Checks.listening(b)).contains("10.88.0.2").doesNotContain("172.17.0.1");
        assertThat(b.shell("ss -Htn state established dst 10.88.0.1")).isNotEmpty();
    }

    @Test
    void anIncludeThatMatchesNothingListsWhatThereIs() {
        for (Running rank : start("a:7000", each -> each.env("TUTTI_MCA_transport_tcp_if_include", "ib0"))) {
            Result result = rank.await().exitedWith(1);
            assertThat(result.err()).contains("transport_tcp_if_include = \"ib0\"", "eth0 10.77.0.");
        }
    }
}
