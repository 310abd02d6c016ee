package dev.tutti.mca.config;

import dev.tutti.mca.source.Assignment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the sources yield besides values. It is filled while they are resolved, and only read afterwards. */
final class SourceNotes {
    /** The settings of Open MPI and of absent plugins, each with its source. */
    final List<String> ignored = new ArrayList<>();

    /** Whole sentences about what may not do what its writer meant. */
    final Set<String> warnings = new LinkedHashSet<>();

    /** The variables that HOCON files have substituted. */
    final Set<String> substituted = new LinkedHashSet<>();

    /** The variables that parameter files give to the ranks. */
    final Map<String, String> exports = new LinkedHashMap<>();

    /** The values of those of Open MPI's parameters that the launcher acts on. */
    final Map<String, String> launchParameters = new LinkedHashMap<>();

    /** The variables and properties whose files were read, as assignments without a name. */
    final List<Assignment> namedFiles = new ArrayList<>();
}
