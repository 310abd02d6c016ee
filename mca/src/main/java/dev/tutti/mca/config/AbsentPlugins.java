package dev.tutti.mca.config;

import dev.tutti.mca.Choice;
import dev.tutti.mca.source.Assignment;
import dev.tutti.mca.text.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Lets a file serve jobs with and without a plugin: its parameters and its exclusion are ignored with a warning where it
 * is absent. A name that is near to one which the job does have is taken for a misspelling, and left to be refused.
 */
final class AbsentPlugins {
    private AbsentPlugins() {}

    /** Returns whether a name that nobody has declared is an absent plugin's, and notes it if so. */
    static boolean ignores(
            Assignment unknown, Set<String> frameworks, Set<String> prefixes, Set<String> names, List<String> ignored) {
        String[] words = unknown.name().split("_", 3);
        if (!unknown.level().isFile() || words.length < 3 || !frameworks.contains(words[0])) {
            return false;
        }
        String framework = words[0] + "_";
        List<String> present = prefixes.stream()
                .filter(prefix -> prefix.startsWith(framework))
                .map(prefix -> prefix.split("_", 3)[1])
                .toList();
        String rest = unknown.name().substring(words[0].length());
        boolean componentLeftOut = names.stream().anyMatch(name -> name.startsWith(framework) && name.endsWith(rest));
        if (componentLeftOut
                || Spelling.nearest(words[1], present).isPresent()
                || Spelling.within(1, unknown.name(), names).isPresent()) {
            return false;
        }
        ignored.add(unknown.describe() + ": this job has no " + words[0] + " component \"" + words[1] + "\"");
        return true;
    }

    /** Takes absent plugins out of a list that excludes them, and notes them. */
    static Assignment withoutAbsent(Assignment given, Setting list, List<String> ignored) {
        if (!given.text().startsWith("^")) {
            return given;
        }
        ComponentList whole;
        try {
            whole = ComponentList.parse(given.text());
        } catch (IllegalArgumentException e) {
            return given; // refused when it is assigned, with the table of choices
        }
        List<String> present = list.choices().stream().map(Choice::name).toList();
        List<String> kept = new ArrayList<>();
        for (String name : whole.names()) {
            if (!NameSyntax.isValid(name) || Spelling.nearest(name, present).isPresent()) {
                kept.add(name);
            } else {
                ignored.add(name + " in " + given.describe() + ": this job has no such " + list.name() + " component");
            }
        }
        return kept.equals(whole.names()) ? given : given.withText(new ComponentList(true, kept).text());
    }
}
