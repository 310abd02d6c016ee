package dev.tutti.system.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.ConfigurationException;
import dev.tutti.Op;
import dev.tutti.Rendezvous;
import dev.tutti.Tutti;
import dev.tutti.mca.Parameters;
import dev.tutti.testing.Ports;
import dev.tutti.transport.Transport;
import dev.tutti.transport.TransportComponent;
import dev.tutti.transport.TransportContext;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class EncryptionSettingTest {
    private record Unencrypted(AtomicInteger openings) implements TransportComponent {
        @Override
        public String name() {
            return "unencrypted";
        }

        @Override
        public String description() {
            return "Does not say that it keeps data private.";
        }

        @Override
        public int priority(Parameters parameters) {
            return 100;
        }

        @Override
        public Transport open(TransportContext context) throws IOException {
            openings.incrementAndGet();
            throw new IOException("it is only counted");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"false", "required"})
    void ranksThatDifferAllFailAndNameTheParameter(String other) throws Exception {
        String address = Ports.freeAddress();
        Jobs.together(2, rank -> {
            Tutti.Builder builder = Jobs.over("tcp").rendezvous(new Rendezvous(rank, 2, address, "secret"));
            assertThatThrownBy((rank == 0 ? builder : builder.set("transport_tcp_tls", other))::join)
                    .isInstanceOf(ConfigurationException.class)
                    .hasMessageContainingAll(
                            "transport_tcp_tls: auto on rank 0", other + " on rank 1 (from Tutti.builder().set)");
        });
    }

    @ParameterizedTest
    @CsvSource({"auto, 2", "required, 0"})
    void onlyRequiredRulesOutATransportThatDoesNotEncrypt(String value, int openings) {
        Unencrypted transport = new Unencrypted(new AtomicInteger());
        Tutti.Builder builder = Jobs.standard().component(transport).set("transport_tcp_tls", value);

        assertThat(builder.run(2, world -> world.allreduce(1, Op.SUM))).containsExactly(2, 2);
        assertThat(transport.openings).hasValue(openings);
    }

    @Test
    void askingForVerbsAndRequiringTlsIsRefused() {
        Tutti.Builder builder = Jobs.over("verbs,tcp").set("transport_tcp_tls", "required");

        assertThatThrownBy(() -> builder.run(2, world -> 0))
                .hasMessageContainingAll("verbs", "does not encrypt", "transport_tcp_tls is required");
    }
}
