package dev.tutti.system.rdma;

import dev.tutti.Tutti;
import dev.tutti.mca.Parameter;
import dev.tutti.system.Checkout;
import dev.tutti.transport.TransportComponent;
import dev.tutti.transport.contract.Settings;
import dev.tutti.transport.verbs.VerbsComponent;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** The transport under test, and its settings. */
final class Verbs {
    static final TransportComponent COMPONENT = new VerbsComponent();

    static final Path JVM_OPTIONS = Checkout.ROOT.resolve("system-tests/src/test/resources/emulated-jvm.options");

    private Verbs() {}

    static Settings settings(Map<String, Object> byName) {
        Map<Parameter<?>, Object> values = new HashMap<>();
        byName.forEach((name, value) -> values.put(
                COMPONENT.parameters().stream()
                        .filter(parameter -> parameter.name().equals(name))
                        .findAny()
                        .orElseThrow(),
                value));
        return new Settings(values);
    }

    /** An emulated machine may take long over anything, which must not be taken for a missing cable. */
    static Tutti.Builder job() {
        return Tutti.builder()
                .set("transport", "verbs")
                .set("transport_verbs_fallback_after", "60s")
                .set("job_timeout", "120s");
    }
}
