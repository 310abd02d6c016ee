package dev.tutti.mca.config;

import dev.tutti.mca.Choice;
import dev.tutti.mca.McaException;
import dev.tutti.mca.source.Assignment;
import dev.tutti.mca.source.Precedence;
import dev.tutti.mca.text.Spelling;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Translates Open MPI's parameters into Tutti's, in the same way for every source.
 *
 * <p>A parameter file and the {@code OMPI_MCA_} variables may serve both libraries, so what only Open MPI has is ignored
 * there with a warning. In any other source it is refused, and so is a name that looks like a misspelling of ours.
 */
final class OpenMpiParameters {
    private static final int MOST_EDITS_OF_A_MISSPELLING = 2;
    private static final Set<String> COLL_COMPONENTS = Set.of(
            "accelerator",
            "acoll",
            "adapt",
            "cuda",
            "fca",
            "ftagree",
            "han",
            "hcoll",
            "hierarch",
            "libnbc",
            "ml",
            "monitoring",
            "portals4",
            "sm",
            "sync",
            "ucc",
            "xhc");

    private final List<String> ignored;

    /** Adds to the list whatever it ignores, each with its source. */
    OpenMpiParameters(List<String> ignored) {
        this.ignored = ignored;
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
                        ignoreOrRefuse(
                                given,
                                "Tutti has one layer of messages, which is like ob1. Choose transports with the"
                                        + " parameter btl or transport.");
                    }
                }
                case "btl_tcp_port_min_v4", "btl_tcp_port_range_v4", "oob_tcp_dynamic_ipv4_ports" ->
                    ignoreOrRefuse(
                            given, "Tutti has one range for all its ports. Set job_port_range, as in 7000-7099.");
                case "btl_base_warn_component_unused", "btl_vader_single_copy_mechanism" -> {
                    // These only silence Open MPI's warnings.
                }
                default -> {
                    // mpirun sets dozens of OMPI_MCA_ variables for itself.
                    if (given.level() != Precedence.OPEN_MPI_ENVIRONMENT
                            || given.name().startsWith("coll_tuned_")) {
                        ours.add(given);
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
                ignoreOrRefuse(
                        given,
                        "Tutti has nothing like \"" + btl + "\". Give self, sm, vader or tcp, or name Tutti's own in"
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
        ignored.add(given.describe());
    }

    /** Returns whether to ignore a name that nobody has declared, and notes it if so. */
    boolean ignores(Assignment unknown, Set<String> ours) {
        if (!unknown.level().isSharedWithOpenMpi()) {
            return false;
        }
        String[] words = unknown.name().split("_", -1);
        boolean theirComponent = words.length > 2 && words[0].equals("coll") && COLL_COMPONENTS.contains(words[1]);
        // Frameworks have short names that lie close together: pml, mtl, fcoll, scoll.
        boolean theirFramework = words[0].equals("fcoll") || words[0].equals("scoll");
        int edits = words.length == 1 ? 1 : MOST_EDITS_OF_A_MISSPELLING;
        if (!theirComponent
                && !theirFramework
                && Spelling.within(edits, unknown.name(), ours).isPresent()) {
            return false;
        }
        ignored.add(unknown.describe());
        return true;
    }

    /** Takes Open MPI's own components out of a {@code coll} list; returns nothing if it excluded only those. */
    Optional<Assignment> withoutTheirComponents(Assignment given, Setting list) {
        if (!given.name().equals("coll") || !given.level().isSharedWithOpenMpi()) {
            return Optional.of(given);
        }
        ComponentList whole;
        try {
            whole = ComponentList.parse(given.text());
        } catch (IllegalArgumentException e) {
            return Optional.of(given); // refused when it is assigned, with the table of choices
        }
        List<String> ours = list.choices().stream().map(Choice::name).toList();
        List<String> theirs = whole.names().stream()
                .filter(name -> COLL_COMPONENTS.contains(name) && !ours.contains(name))
                .toList();
        List<String> kept = new ArrayList<>(whole.names());
        kept.removeAll(theirs);
        if (theirs.isEmpty() || (kept.isEmpty() && !whole.excludes())) {
            return Optional.of(given);
        }
        ignored.add(String.join(", ", theirs) + " in " + given.describe());
        return kept.isEmpty()
                ? Optional.empty()
                : Optional.of(given.withText(new ComponentList(whole.excludes(), kept).text()));
    }
}
