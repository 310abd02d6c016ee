package dev.tutti.system.rdma;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Communicator;
import dev.tutti.ConfigurationException;
import dev.tutti.Tutti;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A device that no machine has, so that these hold with a card as without. */
class WithoutDeviceTest {
    private final Tutti.Builder job = Tutti.builder().set("transport_verbs_device", "none_0");

    @Test
    void verbsSaysWhyItDeclinesAndAdvertisesNothing() {
        Map<String, String> attributes = Verbs.COMPONENT
                .capabilities(Verbs.settings(Map.of("device", "none_0")))
                .describe();

        assertThat(attributes.get("available")).matches("no: .+");
        assertThat(attributes).containsEntry("DAT_IB_COLL_BARRIER", "no");
    }

    @Test
    void tcpTakesOverUnlessVerbsWasAskedForByName() {
        assertThat(job.set("transport", "^shm").run(2, Communicator::size)).containsExactly(2, 2);

        assertThatThrownBy(() -> job.set("transport", "verbs,tcp").execute(2, Communicator::barrier))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("verbs", "was asked for by name, but cannot be used");
    }

    @Test
    void aMisspeltAttributeIsRefusedWithTheChoices() {
        assertThatThrownBy(() ->
                        job.set("transport_verbs_mask", "DAT_IB_COLL_BCAST").execute(2, Communicator::barrier))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("no such attribute as DAT_IB_COLL_BCAST", "DAT_IB_COLL_BROADCAST");
    }
}
