package dev.tutti.mca.config;

import dev.tutti.mca.Choice;
import dev.tutti.mca.McaException;
import dev.tutti.mca.source.Assignment;
import dev.tutti.mca.source.Precedence;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Translates Open MPI's parameters into Tutti's, in the same way for every source.
 *
 * <p>What only Open MPI has is ignored with a warning. A name that looks like a misspelling of ours is refused, and so is
 * one that would change what the job does, unless its source is a file or a variable that may serve both libraries.
 */
final class OpenMpiParameters {
    private final Sources sources;
    private final SourceNotes notes;

    OpenMpiParameters(Sources sources, SourceNotes notes) {
        this.sources = sources;
        this.notes = notes;
    }

    /** Returns the assignments of one source, with those that choose Open MPI's transports in Tutti's terms. */
    List<Assignment> translate(List<Assignment> assignments) {
        List<Assignment> ours = new ArrayList<>();
        for (Assignment given : assignments) {
            switch (given.name()) {
                case "btl" -> translateBtl(given, ours);
                case "btl_tcp_if_include", "btl_tcp_if_exclude" ->
                    ours.add(given.translated(given.name().replace("btl", "transport"), given.text()));
                case "pml" -> {
                    if (!given.text().isEmpty()
                            && !given.text().equals("ob1")
                            && !given.text().startsWith("^")) {
                        ignore(given, "");
                    }
                }
                case "btl_tcp_port_min_v4", "btl_tcp_port_range_v4", "oob_tcp_dynamic_ipv4_ports" ->
                    ignore(given, ": Tutti has one range for all its ports. Set job_port_range, as in 7000-7099.");
                case "btl_base_warn_component_unused", "btl_vader_single_copy_mechanism" -> {
                    // These only silence Open MPI's warnings.
                }
                case "plm_slurm_args" -> {
                    // Slurm sets this variable in every job.
                    if (given.level() != Precedence.OPEN_MPI_ENVIRONMENT) {
                        ignore(given, "");
                    }
                }
                default -> {
                    if (given.level() != Precedence.OPEN_MPI_ENVIRONMENT
                            || given.name().startsWith("coll_tuned_")
                            || sources.launchParameters.contains(given.name())) {
                        ours.add(given);
                    } else if (sources.launches && !sources.isUnderOpenMpi()) {
                        // Anywhere else, these may be the dozens of variables that mpirun sets for itself.
                        ignore(given, "");
                    }
                }
            }
        }
        return ours;
    }

    /** A list that asks for a transport which Tutti lacks is not cut down, as the rest may not reach other hosts. */
    private void translateBtl(Assignment given, List<Assignment> ours) {
        ComponentList btls;
        try {
            btls = ComponentList.parse(given.text());
        } catch (IllegalArgumentException e) {
            ignoreOrRefuse(given, e.getMessage() + ".");
            return;
        }
        Set<String> transports = new LinkedHashSet<>();
        for (String btl : btls.names()) {
            if (btl.equals("sm") || btl.equals("vader")) {
                transports.add("shm");
            } else if (btl.equals("tcp")) {
                transports.add("tcp");
            } else if (btl.equals("openib") && btls.excludes()) {
                // A list that asks for openib is not taken to ask for verbs, which would fail every host with no card.
                transports.add("verbs");
            } else if (!btl.equals("self") && !btls.excludes()) {
                ignore(
                        given,
                        ": Tutti has nothing like \"" + btl + "\". Give self, sm, vader or tcp, or name Tutti's own in"
                                + " the parameter transport.");
                return;
            }
        }
        if (!transports.isEmpty()) {
            ours.add(given.translated("transport", new ComponentList(btls.excludes(), List.copyOf(transports)).text()));
        }
    }

    private void ignoreOrRefuse(Assignment given, String cause) {
        if (!given.level().isSharedWithOpenMpi()) {
            throw new McaException(given.describe() + ": " + cause);
        }
        ignore(given, ": " + cause);
    }

    private void ignore(Assignment given, String advice) {
        if (!sources.isWarnedOfElsewhere(given)) {
            notes.ignored.add(given.describe() + advice);
        }
    }

    /** Returns whether a name that nobody has declared is Open MPI's, and notes it if so. */
    boolean ignores(Assignment unknown, Set<String> ours) {
        String option = optionFor(unknown.name());
        if (sources.launchParameters.contains(unknown.name())) {
            notes.launchParameters.put(unknown.name(), unknown.text());
        } else if (!option.isEmpty() && !asksForTheDefault(unknown)) {
            ignoreOrRefuse(unknown, "this decides how the job runs, so give tutti run " + option + " instead.");
        } else if (OpenMpiNames.includes(unknown.name(), ours, unknown.level().isSharedWithOpenMpi())) {
            ignore(unknown, "");
        } else {
            return false;
        }
        return true;
    }

    /** Returns whether it is a switch that only asks for what Tutti does without an option. */
    private static boolean asksForTheDefault(Assignment given) {
        boolean off = given.text().matches("(?i)0|f|false|n|no|off|disabled");
        return switch (given.name()) {
            case "mpi_ft_enable", "orte_enable_recovery", "rmaps_base_pernode", "rmaps_ppr_pernode" -> off;
            case "orte_abort_on_non_zero_status" -> !off;
            default -> false;
        };
    }

    /** Returns the option that does the work of a parameter which is more than tuning, or else nothing. */
    private static String optionFor(String name) {
        return switch (name) {
            case "mpi_ft_enable", "orte_enable_recovery", "orte_abort_on_non_zero_status" -> "--keep-going";
            case "orte_default_dash_host", "prte_default_dash_host" -> "--host";
            case "orte_rankfile", "rmaps_rank_file_path", "orte_set_default_slots", "prte_set_default_slots" ->
                "--hostfile";
            case "rmaps",
                    "rmaps_base_n_pernode",
                    "rmaps_base_n_persocket",
                    "rmaps_base_pattern",
                    "rmaps_base_pernode",
                    "rmaps_ppr_n_pernode",
                    "rmaps_ppr_n_persocket",
                    "rmaps_ppr_pattern",
                    "rmaps_ppr_pernode" -> "--map-by";
            default -> "";
        };
    }

    /** Takes Open MPI's own components out of a {@code coll} list; returns nothing if it had only those. */
    Optional<Assignment> withoutTheirComponents(Assignment given, Setting list) {
        if (!given.name().equals("coll")) {
            return Optional.of(given);
        }
        ComponentList whole;
        try {
            whole = ComponentList.parse(given.text());
        } catch (IllegalArgumentException e) {
            return Optional.of(given); // refused when it is assigned, with the table of choices
        }
        List<String> kept = new ArrayList<>();
        List<String> theirs = new ArrayList<>();
        for (String name : whole.names()) {
            (isChoice(name, list) || !OpenMpiNames.isCollComponent(name) ? kept : theirs).add(name);
        }
        if (theirs.isEmpty()) {
            return Optional.of(given);
        } else if (!sources.isWarnedOfElsewhere(given)) {
            notes.ignored.add(String.join(", ", theirs) + " in " + given.describe());
        }
        return kept.isEmpty()
                ? Optional.empty()
                : Optional.of(given.withText(new ComponentList(whole.excludes(), kept).text()));
    }

    private static boolean isChoice(String name, Setting list) {
        for (Choice choice : list.choices()) {
            if (choice.name().equals(name)) {
                return true;
            }
        }
        return false;
    }
}
