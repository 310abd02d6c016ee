package dev.tutti.launcher.command;

import dev.tutti.mca.config.Mca;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Gathers what a command line and its parameters cannot do, so that it is said once, however many programs there are. */
final class Warnings {
    /** Each is one line of the one warning. */
    final Set<String> ignored = new LinkedHashSet<>();

    /** Whole sentences. */
    final Set<String> others = new LinkedHashSet<>();

    void log() {
        Mca.warn(List.copyOf(ignored), List.copyOf(others));
    }
}
