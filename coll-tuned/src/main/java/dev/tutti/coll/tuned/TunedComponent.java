package dev.tutti.coll.tuned;

import dev.tutti.coll.AlgorithmComponent;
import dev.tutti.coll.CollComponent;
import dev.tutti.coll.CollQuery;
import dev.tutti.coll.Handling;
import dev.tutti.coll.Offer;
import dev.tutti.coll.Shape;
import dev.tutti.coll.tuned.catalogue.AlgorithmTables;
import dev.tutti.mca.Component;
import dev.tutti.mca.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.LoggerFactory;

/** Picks an algorithm for each call, by the size of the group and of the message. */
public final class TunedComponent implements CollComponent {
    private final TunedParameters declared;

    /** Every new communicator would repeat these. */
    private final Set<String> warned = ConcurrentHashMap.newKeySet();

    /** Makes one that knows the built-in algorithms. */
    public TunedComponent() {
        this(List.of());
    }

    private TunedComponent(List<AlgorithmComponent> plugins) {
        declared = new TunedParameters(new AlgorithmTables(plugins));
    }

    @Override
    public String name() {
        return "tuned";
    }

    @Override
    public String description() {
        return "Picks an algorithm for each call: by built-in rules, a rules file, or a forced name.";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return declared.all();
    }

    @Override
    public Component boundTo(List<Component> all) {
        List<AlgorithmComponent> plugins = new ArrayList<>();
        for (Component component : all) {
            if (component instanceof AlgorithmComponent plugin) {
                plugins.add(plugin);
            }
        }
        return plugins.isEmpty() ? this : new TunedComponent(plugins);
    }

    @Override
    public Offer query(CollQuery query) {
        if (query.remoteSize() > 0) {
            return Offer.decline("this is an intercommunicator");
        }
        if (query.size() < 2) {
            return Offer.decline("there is only one rank");
        }
        for (String warning : declared.warnings(query.parameters())) {
            if (query.rank() == 0 && warned.add(warning)) {
                LoggerFactory.getLogger(TunedComponent.class).warn(warning);
            }
        }
        return Offer.of(
                query.parameters().get(TunedParameters.PRIORITY),
                AlgorithmTables.KINDS,
                context -> new TunedModule(declared, context));
    }

    @Override
    public Handling explain(CollQuery query, Shape shape) {
        AlgorithmChooser chooser = new AlgorithmChooser(declared, query);
        AlgorithmChoice choice = chooser.choose(shape);
        Handling handling = Handling.scheduled(choice.algorithm(), choice.options(), choice.notes());
        return chooser.isUserChosen(shape) ? handling.insisting() : handling;
    }
}
