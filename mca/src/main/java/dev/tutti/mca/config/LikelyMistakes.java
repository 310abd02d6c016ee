package dev.tutti.mca.config;

import dev.tutti.mca.source.Assignment;
import dev.tutti.mca.text.Spelling;
import dev.tutti.mca.text.Units;
import java.time.Duration;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;

/** Words the warnings about what is valid, but seldom what its writer meant. */
final class LikelyMistakes {
    private LikelyMistakes() {}

    /** Warns if a valid duration from HOCON has no unit. */
    static void checkUnit(Assignment duration, Collection<String> warnings) {
        String text = duration.text();
        Duration ours = Units.parseDuration(text);
        if (!Character.isLetter(text.charAt(text.length() - 1)) && !ours.isZero()) {
            warnings.add(duration.describe() + " has no unit. Tutti reads " + text + " s, and other readers of HOCON "
                    + Units.formatDuration(ours.dividedBy(1000)) + ". Write " + text + "s or " + text + "ms.");
        }
    }

    /** Warns if a {@code TUTTI_} variable would set a parameter but for its missing {@code MCA_}. */
    static void checkVariable(String variable, Set<String> names, Collection<String> warnings) {
        String name = Assignment.nameOf(variable.substring(variable.indexOf('_') + 1));
        Optional<String> meant = Spelling.within(name.contains("_") ? 2 : 1, name, names);
        if (meant.isPresent()) {
            warnings.add("Ignoring the variable " + variable + ". Did you mean TUTTI_MCA_" + meant.get() + "?");
        }
    }
}
