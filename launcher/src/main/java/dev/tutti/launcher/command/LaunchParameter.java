package dev.tutti.launcher.command;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The parameters of Open MPI 4 and 5 that stand for options of mpirun, and so of {@code run}. An option wins. */
enum LaunchParameter {
    MAP_BY("rmaps_base_mapping_policy", "rmaps_default_mapping_policy"),
    RANK_BY("rmaps_base_ranking_policy", "rmaps_default_ranking_policy"),
    BIND_TO("hwloc_base_binding_policy", "hwloc_default_binding_policy"),
    OVERSUBSCRIBE("rmaps_base_oversubscribe"),
    REPORT_BINDINGS("hwloc_base_report_bindings"),
    HOSTFILE("orte_default_hostfile", "prte_default_hostfile"),
    SSH("plm_rsh_agent", "orte_rsh_agent", "plm_ssh_agent"),
    SSH_ARGUMENTS("plm_rsh_args", "plm_ssh_args"),
    EXPORTS("mca_base_env_list");

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> names;

    LaunchParameter(String... names) {
        this.names = List.of(names);
    }

    static Set<String> allNames() {
        Set<String> all = new HashSet<>();
        for (LaunchParameter parameter : values()) {
            all.addAll(parameter.names);
        }
        return all;
    }

    /** Returns its value, unless that is absent or empty. */
    @Nullable
    String in(Map<String, String> parameters) {
        for (String name : names) {
            if (!parameters.getOrDefault(name, "").isEmpty()) {
                return parameters.get(name);
            }
        }
        return null;
    }

    boolean isOn(Map<String, String> parameters) {
        String value = in(parameters);
        return value != null && !value.matches("(?i)0|f|false|n|no|off|disabled");
    }
}
