package dev.tutti.launcher.command;

import dev.tutti.launcher.UsageException;
import dev.tutti.mca.config.Mca;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** Open MPI's ways to choose a transport with {@code --mca}, in Tutti's terms. */
final class OpenMpiParameters {
    private static final Map<String, String> TRANSPORTS = Map.of("sm", "shm", "vader", "shm", "tcp", "tcp");

    /** These only silence Open MPI's warnings. */
    private static final Set<String> WITHOUT_EFFECT =
            Set.of("btl_base_warn_component_unused", "btl_vader_single_copy_mechanism");

    private OpenMpiParameters() {}

    /** Sets a parameter from the command line, whether its name is Tutti's or one of those. */
    static void set(Mca.Builder builder, String name, String value) {
        if (name.equals("btl")) {
            setTransports(builder, value);
        } else if (name.equals("btl_tcp_if_include") || name.equals("btl_tcp_if_exclude")) {
            builder.set(name.replace("btl", "transport"), value, "--mca " + name);
        } else if (name.equals("pml")) {
            if (!value.equals("ob1") && !value.startsWith("^")) {
                throw new UsageException("--mca pml " + value + ": Tutti has one layer of messages, which is like ob1."
                        + " Choose transports with --mca btl or --mca transport.");
            }
        } else if (!WITHOUT_EFFECT.contains(name)) {
            builder.set(name, value, "--mca");
        }
    }

    private static void setTransports(Mca.Builder builder, String list) {
        boolean excludes = list.startsWith("^");
        Set<String> ours = new LinkedHashSet<>();
        for (String entry : list.substring(excludes ? 1 : 0).split(",", -1)) {
            String transport = TRANSPORTS.get(entry.strip());
            if (transport != null) {
                ours.add(transport);
            } else if (!excludes && !entry.strip().equals("self")) {
                throw new UsageException("--mca btl " + list + ": Tutti has nothing like \"" + entry
                        + "\". Give self, sm, vader or tcp, or name Tutti's own with --mca transport.");
            }
        }
        if (!ours.isEmpty()) {
            builder.set("transport", (excludes ? "^" : "") + String.join(",", ours), "--mca btl " + list);
        }
    }
}
