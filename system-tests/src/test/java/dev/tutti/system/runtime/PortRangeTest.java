package dev.tutti.system.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.ConfigurationException;
import dev.tutti.Op;
import dev.tutti.Rendezvous;
import dev.tutti.Tutti;
import dev.tutti.testing.Ports;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A range that is one port too short fails, which shows that every listening socket takes its port from it. */
@Timeout(60)
class PortRangeTest {
    private static Tutti.Builder within(String range) {
        return Jobs.over("tcp").set("job_port_range", range);
    }

    @Test
    void twoPortsForEachRankAreEnoughBesideTheRendezvous() throws Exception {
        String range = Ports.freeRange(4);
        Jobs.separately(
                2,
                _ -> within(range),
                job -> assertThat(job.world().allreduce(1, Op.SUM)).isEqualTo(2));
    }

    /** With one port a standby coordinator finds none, and with three the transport does. */
    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aFullRangeIsNamedOnEveryRank(int ports) throws Exception {
        String range = Ports.freeRange(ports);
        String address = Ports.freeAddress();
        Jobs.together(
                2,
                rank -> assertThatThrownBy(Jobs.standard()
                                .set("job_port_range", range)
                                .rendezvous(new Rendezvous(rank, 2, address, "secret"))::join)
                        .hasMessageContainingAll("no port of job_port_range = " + range + " is free", "Widen it"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"7000", "7099-7000", "0-10", "7000-70000", "a-b", "7000-7001,7005"})
    void whatIsNoRangeIsRefused(String text) {
        assertThatThrownBy(within(text)::join)
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("job_port_range", text, "FIRST-LAST");
    }
}
