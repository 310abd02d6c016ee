package dev.tutti.mca.config;

import dev.tutti.mca.McaException;
import dev.tutti.mca.Parameter;
import dev.tutti.mca.declaration.Declaration;
import dev.tutti.mca.source.Assignment;
import dev.tutti.mca.text.Spelling;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The table of settings while it is being filled in. It gathers refusals, so that a user sees them all at once. */
final class SettingTable {
    private static final int MOST_NAMES_LISTED = 12;
    private static final int MOST_REFUSALS = 10;

    private final Map<String, Setting> byName;
    private final List<McaException> refusals = new ArrayList<>();

    SettingTable(Map<String, Setting> start) {
        byName = new LinkedHashMap<>(start);
    }

    Set<String> names() {
        return byName.keySet();
    }

    Setting get(String name) {
        return Objects.requireNonNull(byName.get(name), name);
    }

    /** Adds a parameter at its default. The owner says who declared it, for messages. */
    void declare(String name, String prefix, Parameter<?> parameter, Object owner) {
        if (!NameSyntax.isValid(parameter.name())) {
            throw fault(owner, parameter, NameSyntax.RULE, null);
        }
        if (byName.containsKey(name)) {
            throw fault(
                    owner,
                    parameter,
                    name + " is already declared by " + get(name).prefix() + ".",
                    null);
        }
        if (!Assignment.nameOf(name).equals(name)) {
            throw fault(owner, parameter, "that name stands for a framework's list of components.", null);
        }
        try {
            byName.put(name, Setting.declared(name, prefix, parameter));
        } catch (Throwable e) {
            throw fault(
                    owner,
                    parameter,
                    "its default \"" + parameter.declaration().defaultText() + "\" is refused: " + e,
                    e);
        }
    }

    /** Applies assignments, weakest first. One that is overridden is checked too, unless that would read a file. */
    void assign(List<Assignment> assignments) {
        Map<String, Assignment> winners = new LinkedHashMap<>();
        for (Assignment assignment : assignments) {
            winners.put(assignment.name(), assignment);
        }
        for (Assignment assignment : assignments) {
            Setting setting = byName.get(assignment.name());
            if (refusals.size() == MOST_REFUSALS) {
                return;
            } else if (setting == null) {
                refusals.add(new McaException(assignment.describe() + ": no such parameter.\n" + advice(assignment)));
            } else if (winners.get(assignment.name()) == assignment
                    || setting.declaration().paths() == Declaration.Paths.NONE) {
                try {
                    byName.put(setting.name(), setting.assigned(assignment));
                } catch (McaException e) {
                    refusals.add(e);
                }
            }
        }
    }

    /** Returns the table, or throws all that was refused. */
    Map<String, Setting> checked() {
        if (refusals.isEmpty()) {
            return byName;
        }
        List<String> messages = refusals.stream().map(Throwable::getMessage).toList();
        throw new McaException(String.join("\n", messages), refusals.getFirst().getCause());
    }

    private String advice(Assignment unknown) {
        Optional<String> nearest = Spelling.nearest(unknown.name(), names());
        String guess = Spelling.didYouMean(unknown.name(), names());
        Set<String> prefixes = new LinkedHashSet<>();
        String prefix = "";
        for (Setting setting : byName.values()) {
            prefixes.add(setting.prefix());
            if (unknown.name().startsWith(setting.prefix() + "_")
                    && !setting.name().equals(setting.prefix())
                    && setting.prefix().length() > prefix.length()) {
                prefix = setting.prefix();
            }
        }
        if (prefix.isEmpty() && nearest.isEmpty()) {
            return "Names start with one of: " + String.join(", ", prefixes)
                    + ". A plugin's parameters need its jar in " + Mca.PLUGIN_PATH + ".";
        }
        return guess + listing(prefix.isEmpty() ? get(nearest.orElseThrow()).prefix() : prefix, byName.values());
    }

    private static String listing(String prefix, Collection<Setting> all) {
        List<String> names = all.stream()
                .filter(setting -> setting.prefix().equals(prefix))
                .map(Setting::name)
                .toList();
        String shown = String.join(", ", names.subList(0, Math.min(names.size(), MOST_NAMES_LISTED)));
        return "The parameters of " + prefix + " are: " + shown
                + (names.size() > MOST_NAMES_LISTED
                        ? ", and more that `tutti info --param " + prefix + "` lists."
                        : ".");
    }

    private static McaException fault(Object owner, Parameter<?> parameter, String cause, @Nullable Throwable thrown) {
        return new McaException(
                "The parameter \"" + parameter.name() + "\" of " + owner + " cannot be declared: " + cause, thrown);
    }
}
