package dev.tutti.mca.config;

import dev.tutti.mca.Choice;
import dev.tutti.mca.source.Assignment;
import dev.tutti.mca.text.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Sets aside what only Open MPI understands, so that a site's parameter file serves both.
 *
 * <p>A name that is nearly one of ours is not set aside: it is refused later as a misspelling.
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

    private final List<String> ignored = new ArrayList<>();

    /** Returns what was set aside so far, each with its file and line. */
    List<String> ignored() {
        return List.copyOf(ignored);
    }

    /** Returns whether a name that we do not declare is Open MPI's, and notes it if so. */
    boolean setsAside(Assignment unknown, Set<String> ours) {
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
    Optional<Assignment> trim(Assignment given, Setting list) {
        if (!given.name().equals("coll")) {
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
