package dev.tutti.base.stack;

import dev.tutti.Collective;
import dev.tutti.Collective.Kind;
import dev.tutti.ConfigurationException;
import dev.tutti.TuttiException;
import dev.tutti.coll.AlgorithmComponent;
import dev.tutti.coll.CollComponent;
import dev.tutti.coll.CollContext;
import dev.tutti.coll.CollModule;
import dev.tutti.coll.CollQuery;
import dev.tutti.coll.Membership;
import dev.tutti.coll.Offer;
import dev.tutti.coll.Task;
import dev.tutti.jit.NotInlined;
import dev.tutti.mca.Parameter;
import dev.tutti.mca.config.Configuration;
import dev.tutti.mca.config.InstalledComponent;
import dev.tutti.mca.config.Mca;
import dev.tutti.mca.config.Setting;
import dev.tutti.mca.context.ContextLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The components' offers for one communicator. The ranks first compare their selections, and then build their stacks
 * from them.
 */
public final class Selection {
    private static final String PREFIX = "coll_base";
    private static final String TLS = "transport_tcp_tls";
    private static final int KINDS = Kind.values().length;
    private static final Parameter<Integer> VERBOSE = Parameter.integer("verbose", 0)
            .atLeast(0)
            .local()
            .help("Above 0, log each communicator's stack, and why components and algorithms were passed over.");

    /** The parameters of the group {@code coll_base}. */
    public static final List<Parameter<?>> PARAMETERS = List.of(VERBOSE);

    private final Configuration configuration;
    private final Membership membership;
    private final int verbosity;
    private final List<Layer> layers = new ArrayList<>();
    private final Map<String, String> declines = new TreeMap<>();
    private final List<String> failures = new ArrayList<>();
    private long hash;

    private Selection(Configuration configuration, Membership membership) {
        this.configuration = configuration;
        this.membership = membership;
        verbosity = configuration.parameters(PREFIX).get(VERBOSE);
    }

    /** Asks each allowed component, but for those left out, for an offer. One that fails becomes the {@link #problem}. */
    public static Selection of(Configuration configuration, Membership membership, Set<String> leftOut) {
        Selection selection = new Selection(configuration, membership);
        for (CollComponent component : configuration.components(CollComponent.FRAMEWORK, CollComponent.class)) {
            if (!leftOut.contains(component.name())) {
                selection.ask(component, !leftOut.isEmpty());
            }
        }
        Collections.sort(selection.layers);
        return selection;
    }

    /** Returns, by name and in order, what all ranks must agree on: the stack, and the parameters that steer it. */
    public Map<String, String> summary() {
        Map<String, String> summary = new LinkedHashMap<>();
        summary.put("the coll stack", layers.toString());
        for (Layer layer : layers) {
            summary.put(offerOf(layer), layer.kinds());
            summary.putAll(configuration.compared(layer.component()));
        }
        return summary;
    }

    /**
     * Returns the versions that must be alike on all ranks that have the component: those of the stack, and of the
     * algorithms and transports that it may use. The algorithms' parameters, and whether TCP is encrypted, are
     * compared in the same way.
     */
    public Map<String, String> versions() {
        Map<String, String> versions = new LinkedHashMap<>();
        versions.put("the version of Tutti", Mca.VERSION);
        Optional<Setting> tls = configuration.setting(TLS);
        if (tls.isPresent()) {
            versions.put(TLS, tls.get().value());
        }
        for (InstalledComponent plugin : comparedPlugins()) {
            versions.put(versionOf(plugin), plugin.comparedVersion());
        }
        for (InstalledComponent each : configuration.installed()) {
            if (each.component() instanceof AlgorithmComponent plugin && configuration.isAllowed(plugin)) {
                versions.putAll(configuration.compared(plugin));
            }
        }
        return versions;
    }

    /** Returns a hash of the {@link #summary} and the {@link #versions}. */
    public long hash() {
        if (hash == 0) {
            hash = 31 * hash(summary()) + hash(versions());
        }
        return hash;
    }

    /** Takes the hash of an earlier selection if that has the same summary, which saves most of the cost of a dup. */
    public void reuseHashOf(Selection earlier) {
        boolean same = configuration == earlier.configuration && layers.size() == earlier.layers.size();
        for (int i = 0; same && i < layers.size(); i++) {
            same = layers.get(i).offersTheSameAs(earlier.layers.get(i));
        }
        hash = same ? earlier.hash() : 0;
    }

    /** FNV-1a: the ranks trust each other, and a cryptographic digest would slow a job of one to start. */
    public static long hash(Map<String, String> values) {
        long hash = 0xcbf29ce484222325L;
        for (Map.Entry<String, String> entry : values.entrySet()) {
            for (char each : (entry.getKey() + '\0' + entry.getValue() + '\0').toCharArray()) {
                hash = (hash ^ each) * 0x100000001b3L;
            }
        }
        return hash;
    }

    /** Returns the jar or source behind each offer and version. It is not compared: each host has its own paths. */
    public Map<String, String> origins() {
        Map<String, String> origins = new LinkedHashMap<>();
        for (Layer layer : layers) {
            origins.put(
                    offerOf(layer), configuration.installed(layer.component()).origin());
        }
        for (InstalledComponent plugin : comparedPlugins()) {
            origins.put(versionOf(plugin), plugin.origin());
        }
        configuration.setting(TLS).filter(Setting::isSet).ifPresent(tls -> origins.put(TLS, tls.source()));
        return origins;
    }

    /** Returns which components failed when asked, and how. The ranks must then fail together, and build nothing. */
    public Optional<String> problem() {
        return failures.isEmpty() ? Optional.empty() : Optional.of(String.join("\n", failures));
    }

    /** Makes the modules, from the bottom up. All ranks call it, since a module's factory may communicate. */
    @NotInlined
    public CollModule build(ContextFactory contexts, ChoiceListeners choices) {
        if (verbosity > 0 && membership.rank() == 0) {
            log();
        }
        CollModule[] byKind = new CollModule[KINDS];
        Arrays.fill(byKind, new NoProvider());
        @Nullable Dispatch[] belowAccelerator = new Dispatch[KINDS];
        List<CollModule> modules = new ArrayList<>();
        try {
            for (Layer layer : layers.reversed()) {
                Dispatch below = new Dispatch(byKind, belowAccelerator, modules, false);
                choices.add(below);
                InstalledComponent component = configuration.installed(layer.component());
                CollModule module = make(layer, contexts.contextFor(modules.size(), component, layer.query(), below));
                if (component.isPlugin()) {
                    module = PluginModule.of(component, module);
                }
                modules.addFirst(module);
                choices.name(module, layer.name());
                for (Kind kind : layer.offer().kinds()) {
                    byKind[kind.ordinal()] = module;
                    belowAccelerator[kind.ordinal()] = layer.isAccelerator() ? below : null;
                }
            }
        } catch (RuntimeException | Error failure) {
            try {
                new Dispatch(byKind, belowAccelerator, modules, true).close();
            } catch (RuntimeException also) {
                failure.addSuppressed(also);
            }
            throw failure;
        }
        Dispatch top = new Dispatch(byKind, belowAccelerator, modules, true);
        choices.add(top);
        return top;
    }

    /** Returns the offers, the highest first. */
    List<Layer> layers() {
        return layers;
    }

    /** Returns the reason of each component that declined, by its name. */
    Map<String, String> declines() {
        return declines;
    }

    /** Says that no module is left to take a kind of call, and how to get one. */
    String noProviderMessage(Kind kind) {
        String fallback = membership.remoteSize() > 0 ? "inter" : "basic";
        String start =
                "No coll component carries out " + kind + " on this communicator, whose stack is " + layers + ". ";
        for (InstalledComponent installed : configuration.installed()) {
            if (installed.framework().equals(CollComponent.FRAMEWORK)
                    && installed.name().equals(fallback)) {
                return configuration.isAllowed(installed.component())
                        ? start + "A component that hands calls down needs a priority above that of " + fallback + "."
                        : start + "Allow " + fallback + " in "
                                + configuration.setting(CollComponent.FRAMEWORK).orElseThrow() + ".";
            }
        }
        return start + "The component " + fallback
                + " was not found at all. If Tutti was merged into one jar, merge its"
                + " META-INF/services files too: with Maven's shade plugin, add the ServicesResourceTransformer.";
    }

    @NotInlined
    private void ask(CollComponent component, boolean subgroup) {
        CollQuery query = new Query(membership, configuration, configuration.parameters(component), verbosity);
        try (ContextLoader _ = ContextLoader.forCodeOf(component)) {
            Offer offer = component.query(query);
            if (subgroup && offer instanceof Offer.Made made && made.role() == Offer.Role.OBSERVER) {
                declines.put(component.name(), "the calls of a subgroup are not the program's");
            } else if (offer instanceof Offer.Made made) {
                layers.add(new Layer(component, query, made));
            } else if (offer instanceof Offer.Declined declined) {
                declines.put(component.name(), declined.reason());
            } else {
                failures.add("Asked for an offer, " + configuration.installed(component)
                        + " returned null. To decline, it must return Offer.decline(reason).");
            }
        } catch (Throwable failure) {
            failures.add("Asked for an offer, " + configuration.installed(component) + " threw " + describe(failure)
                    + ". To run without it, set coll to ^" + component.name() + ".");
        }
    }

    @NotInlined
    private CollModule make(Layer layer, CollContext context) {
        CollModule module;
        try (ContextLoader _ = ContextLoader.forCodeOf(layer.component())) {
            module = layer.offer().factory().apply(context);
        } catch (TuttiException explained) {
            InstalledComponent component = configuration.installed(layer.component());
            throw component.isPlugin() ? PluginModule.boundaryOf(component).named(explained) : explained;
        } catch (Throwable failure) {
            throw new TuttiException(
                    "Making its module, " + configuration.installed(layer.component()) + " threw " + describe(failure)
                            + ".",
                    failure);
        }
        if (module == null) {
            throw new TuttiException(
                    "Making its module, " + configuration.installed(layer.component()) + " returned null.");
        }
        return module;
    }

    private List<InstalledComponent> comparedPlugins() {
        List<InstalledComponent> plugins = new ArrayList<>();
        for (InstalledComponent each : configuration.installed()) {
            if (each.isPlugin() && configuration.isAllowed(each.component())) {
                boolean used = !each.framework().equals(CollComponent.FRAMEWORK);
                for (Layer layer : layers) {
                    used |= layer.component() == each.component();
                }
                if (used) {
                    plugins.add(each);
                }
            }
        }
        return plugins;
    }

    private static String versionOf(InstalledComponent plugin) {
        return "the version of the " + plugin.framework() + " component " + plugin.name();
    }

    private static String offerOf(Layer layer) {
        return "what " + layer.name() + " provides";
    }

    private static String describe(Throwable failure) {
        StackTraceElement[] trace = failure.getStackTrace();
        return failure
                + (trace.length == 0 ? "" : " at " + trace[0])
                + (failure.getCause() == null ? "" : ", caused by " + failure.getCause());
    }

    private void log() {
        Logger log = LoggerFactory.getLogger(Selection.class);
        log.info("The coll stack of a communicator of size {}, highest first: {}", membership.size(), layers);
        declines.forEach((name, reason) -> log.info("{} declined: {}", name, reason));
    }

    /** Stands for a kind of call that no module provides, and throws with the fix. */
    private final class NoProvider implements CollModule {
        @Override
        public Task prepare(Collective call) {
            throw new ConfigurationException(noProviderMessage(call.kind()));
        }
    }
}
