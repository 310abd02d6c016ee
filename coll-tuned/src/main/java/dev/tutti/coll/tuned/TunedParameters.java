package dev.tutti.coll.tuned;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.tuned.catalogue.AlgorithmTables;
import dev.tutti.coll.tuned.rules.Rules;
import dev.tutti.coll.tuned.rules.RulesFile;
import dev.tutti.coll.tuned.selector.Selector;
import dev.tutti.mca.Parameter;
import dev.tutti.mca.Parameters;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Tuned's parameters. Those that name algorithms depend on the plugins, so each set of plugins has its own. */
final class TunedParameters {
    static final Parameter<Integer> PRIORITY =
            Parameter.integer("priority", 30).atLeast(0).help("Its place in the stack; the highest wins.");

    static final Parameter<String> SELECTOR = Parameter.choice(
                    "selector", "default", Selector.DEFAULT.choice(), Selector.OMPI.choice(), Selector.MPICH.choice())
            .help("Chooses for the calls that neither a forced algorithm nor a rules file decides.");

    static final Parameter<Boolean> USE_DYNAMIC_RULES = Parameter.flag("use_dynamic_rules", true)
            .help("Whether forced algorithms, their options and the rules file apply. Open MPI's default is false.");

    private final AlgorithmTables tables;
    private final Parameter<Rules> rulesFile;
    private final Map<Kind, OperationParameters> operations = new EnumMap<>(Kind.class);

    TunedParameters(AlgorithmTables tables) {
        this.tables = tables;
        rulesFile = Parameter.of(
                        "dynamic_rules_filename",
                        "file",
                        "",
                        name -> name.isEmpty() ? Rules.NONE : RulesFile.read(name, tables))
                .path()
                .comparedBy(Rules::digest)
                .help("A rules file in Open MPI's classic or JSON format: a path, or classpath:NAME for a resource.");
        for (Kind kind : AlgorithmTables.KINDS) {
            operations.put(kind, new OperationParameters(kind, tables));
        }
    }

    List<Parameter<?>> all() {
        List<Parameter<?>> all = new ArrayList<>(List.of(PRIORITY, SELECTOR, rulesFile, USE_DYNAMIC_RULES));
        for (OperationParameters operation : operations.values()) {
            all.addAll(operation.declared());
        }
        return all;
    }

    /** Returns what the user has written that will not do what it does elsewhere, or seems to. */
    List<String> warnings(Parameters values) {
        if (values.get(USE_DYNAMIC_RULES)) {
            return values.get(rulesFile).warnings();
        }
        List<Parameter<?>> unused = new ArrayList<>();
        if (!values.get(rulesFile).list().isEmpty()) {
            unused.add(rulesFile);
        }
        operations.values().forEach(operation -> unused.addAll(operation.forced(values)));
        return unused.isEmpty()
                ? List.of()
                : List.of(values.describe(USE_DYNAMIC_RULES) + " switches these off. Set it to 1 to use them:\n  "
                        + String.join(
                                "\n  ", unused.stream().map(values::describe).toList()));
    }

    AlgorithmTables tables() {
        return tables;
    }

    Parameter<Rules> rulesFile() {
        return rulesFile;
    }

    OperationParameters of(Kind kind) {
        return Objects.requireNonNull(operations.get(kind), "tuned does not provide this collective");
    }
}
