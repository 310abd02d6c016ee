package dev.tutti.coll.tuned;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.tuned.catalogue.AlgorithmTables;
import dev.tutti.coll.tuned.rules.Rules;
import dev.tutti.coll.tuned.rules.RulesFile;
import dev.tutti.coll.tuned.selector.Selector;
import dev.tutti.mca.Parameter;
import java.nio.file.Path;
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

    private static final Parameter<Boolean> USE_DYNAMIC_RULES = Parameter.flag("use_dynamic_rules", false)
            .local()
            .help("Accepted for scripts written for Open MPI. Forced algorithms and rules files apply without it.");

    private final AlgorithmTables tables;
    private final Parameter<Rules> rulesFile;
    private final Map<Kind, OperationParameters> operations = new EnumMap<>(Kind.class);

    TunedParameters(AlgorithmTables tables) {
        this.tables = tables;
        rulesFile = Parameter.of(
                        "dynamic_rules_filename",
                        "file",
                        "",
                        path -> path.isEmpty() ? Rules.NONE : RulesFile.read(Path.of(path), tables))
                .path()
                .comparedBy(Rules::digest)
                .help("A rules file in Open MPI's classic or JSON format.");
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
