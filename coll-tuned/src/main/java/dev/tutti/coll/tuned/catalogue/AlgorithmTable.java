package dev.tutti.coll.tuned.catalogue;

import dev.tutti.Collective.Kind;
import dev.tutti.base.algorithm.AlgorithmCatalogue;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.AlgorithmComponent;
import dev.tutti.coll.CollQuery;
import dev.tutti.coll.tuned.rules.Rule;
import dev.tutti.coll.tuned.selector.Selector;
import dev.tutti.mca.Choice;
import dev.tutti.mca.Component;
import dev.tutti.mca.McaException;
import dev.tutti.mca.Parameters;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One collective's algorithms: the built-in ones, which are numbered from 1, and then those of plugins. */
public final class AlgorithmTable {
    private record Entry(
            Algorithm algorithm,
            List<String> otherNames,
            String owner,
            @Nullable AlgorithmComponent plugin) {}

    private final Kind kind;
    private final List<Entry> entries = new ArrayList<>();
    private final Map<String, Entry> byName = new LinkedHashMap<>();

    AlgorithmTable(Kind kind, List<AlgorithmComponent> plugins) {
        this.kind = kind;
        for (Algorithm algorithm : AlgorithmCatalogue.of(kind)) {
            List<String> otherNames = new ArrayList<>();
            otherNames.add(Integer.toString(entries.size() + 1));
            otherNames.addAll(SimGridNames.of(kind, algorithm.name()));
            add(new Entry(algorithm, otherNames, "tuned itself", null));
        }
        for (AlgorithmComponent plugin : plugins) {
            for (Algorithm algorithm : plugin.algorithms()) {
                if (algorithm.kind() == kind) {
                    add(pluginEntry(algorithm, plugin));
                }
            }
        }
    }

    public List<Algorithm> algorithms() {
        return entries.stream().map(Entry::algorithm).toList();
    }

    /** Returns the algorithms, each of a plugin with the values of that plugin's parameters. */
    public List<Algorithm> algorithms(Function<Component, Parameters> values) {
        return entries.stream()
                .map(entry -> entry.plugin == null
                        ? entry.algorithm
                        : entry.algorithm.withParameters(values.apply(entry.plugin)))
                .toList();
    }

    /** Returns the algorithm with this name, alias or number. */
    public @Nullable Algorithm find(String written) {
        Entry entry = byName.get(key(written));
        return entry == null ? null : entry.algorithm();
    }

    /** Returns an algorithm whose name has been checked; a plugin's has its parameters for the communicator. */
    public Algorithm get(String name, CollQuery query) {
        Entry entry = byName.get(key(name));
        if (entry == null) {
            throw new IllegalStateException(kind + " has no algorithm \"" + name + "\".");
        }
        return entry.plugin == null
                ? entry.algorithm
                : entry.algorithm.withParameters(query.parametersOf(entry.plugin));
    }

    /** Returns the names and descriptions, for refusals and {@code tutti info}. */
    public List<Choice> choices() {
        List<Choice> choices = new ArrayList<>();
        choices.add(new Choice(Rule.IGNORE, "Leave the choice to the rules. (also 0)"));
        for (Entry entry : entries) {
            String note = entry.otherNames().isEmpty()
                    ? "from " + entry.owner()
                    : "also " + String.join(", ", entry.otherNames());
            choices.add(new Choice(entry.algorithm().name(), entry.algorithm().description() + " (" + note + ")"));
        }
        return choices;
    }

    private Entry pluginEntry(Algorithm algorithm, AlgorithmComponent plugin) {
        String name = algorithm.name();
        String owner = "the plugin \"" + plugin.name() + "\"";
        if (!name.matches("[A-Za-z][\\w-]*") || AlgorithmTables.ignores(name) || Selector.named(name) != null) {
            throw new McaException("\"" + name + "\" cannot name the " + kind + " algorithm of " + owner
                    + ". Start with a letter, go on with letters, digits, _ and -, and avoid ignore and "
                    + List.of(Selector.values()) + ".");
        }
        return new Entry(algorithm, List.of(), owner, plugin);
    }

    private void add(Entry entry) {
        registerName(entry.algorithm().name(), entry);
        for (String name : entry.otherNames()) {
            registerName(name, entry);
        }
        entries.add(entry);
    }

    private void registerName(String name, Entry entry) {
        Entry holder = byName.putIfAbsent(key(name), entry);
        if (holder != null) {
            throw new McaException("Two " + kind + " algorithms are called \"" + name + "\": one from " + holder.owner()
                    + " and one from " + entry.owner() + ". Rename the plugin's, or remove the plugin.");
        }
    }

    /** Open MPI mixes hyphens and underscores, as in {@code in-order_binary}, so either is accepted. */
    private static String key(String name) {
        return name.strip().toLowerCase(Locale.ROOT).replace('-', '_');
    }
}
