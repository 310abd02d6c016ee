package dev.tutti.mca.discovery;

import dev.tutti.mca.Component;
import dev.tutti.mca.McaException;
import dev.tutti.mca.context.ContextLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import org.pf4j.DefaultExtensionFinder;
import org.pf4j.DefaultPluginManager;
import org.pf4j.ExtensionFinder;
import org.pf4j.Plugin;
import org.pf4j.PluginDependency;
import org.pf4j.PluginDescriptor;
import org.pf4j.PluginDescriptorFinder;
import org.pf4j.PluginFactory;
import org.pf4j.PluginLoader;
import org.pf4j.PluginState;
import org.pf4j.PluginStatusProvider;
import org.pf4j.PluginWrapper;
import org.pf4j.VersionManager;

/** pf4j's manager for the plugins of one job. Where pf4j would log a fault and go on, this refuses the plugin. */
final class JobPluginManager extends DefaultPluginManager {
    private final Plugins owner;
    private final ClassLoader host;
    private final Map<Path, PluginPackage> byRoot = new LinkedHashMap<>();

    JobPluginManager(Plugins owner, ClassLoader host) {
        this.owner = owner;
        this.host = host;
        setSystemVersion(Versions.TUTTI);
    }

    /** Checks all plugins, and only then starts each, after those that it depends on, and constructs its components. */
    List<LoadedComponent> componentsOf(List<PluginPackage> found) {
        for (PluginPackage plugin : found) {
            byRoot.put(plugin.root(), plugin);
            loadPluginFromPath(plugin.root());
        }
        resolvePlugins();
        Map<PluginPackage, List<Class<? extends Component>>> types = new LinkedHashMap<>();
        for (PluginPackage plugin : found) {
            types.put(plugin, call(plugin, () -> new ComponentClasses(this, plugin, owner).checked()));
        }
        List<LoadedComponent> components = new ArrayList<>();
        found.forEach(plugin -> startPlugin(plugin.id()));
        types.forEach((plugin, classes) -> classes.forEach(type -> components.add(construct(plugin, type))));
        return components;
    }

    /** pf4j calls this for each dependency too. */
    @Override
    public PluginState startPlugin(String id) {
        PluginWrapper wrapper = getPlugin(id);
        if (wrapper.getPluginState().isStarted()) {
            return PluginState.STARTED;
        }
        PluginPackage plugin = at(wrapper.getPluginPath());
        // Made here, since pf4j would log a constructor's failure as well.
        wrapper.getPlugin();
        PluginState state = call(plugin, () -> super.startPlugin(id));
        if (!state.isStarted()) {
            Throwable cause = wrapper.getFailedException();
            throw PluginPackage.refusal(plugin.origin(), "it failed to start: " + LoadedComponent.reason(cause), cause);
        }
        owner.closeLater(() -> stop(wrapper), "the plugin " + plugin.origin());
        return state;
    }

    @Override
    protected PluginDescriptorFinder createPluginDescriptorFinder() {
        return new PluginDescriptorFinder() {
            @Override
            public boolean isApplicable(Path root) {
                return byRoot.containsKey(root);
            }

            @Override
            public PluginDescriptor find(Path root) {
                return at(root).descriptor();
            }
        };
    }

    @Override
    protected PluginLoader createPluginLoader() {
        return new PluginLoader() {
            @Override
            public boolean isApplicable(Path root) {
                return byRoot.containsKey(root);
            }

            @Override
            public ClassLoader loadPlugin(Path root, PluginDescriptor descriptor) {
                IsolatedClassLoader loader = new IsolatedClassLoader(JobPluginManager.this, at(root), host);
                owner.closeLater(loader, loader.toString());
                return loader;
            }
        };
    }

    /** {@link PluginPath} has applied each folder's lists. pf4j would read only the first folder's, and write to them. */
    @Override
    protected PluginStatusProvider createPluginStatusProvider() {
        return new PluginStatusProvider() {
            @Override
            public boolean isPluginDisabled(String id) {
                return false;
            }

            @Override
            public void disablePlugin(String id) {}

            @Override
            public void enablePlugin(String id) {}
        };
    }

    /** A finder that listened to the plugins' states would need ASM as soon as one has an optional dependency. */
    @Override
    protected ExtensionFinder createExtensionFinder() {
        return new DefaultExtensionFinder(this);
    }

    @Override
    protected VersionManager createVersionManager() {
        return PluginRequirements.VERSIONS;
    }

    /** pf4j's own factory turns any failure into a null. */
    @Override
    protected PluginFactory createPluginFactory() {
        return wrapper -> call(at(wrapper.getPluginPath()), () -> {
            Class<? extends Plugin> type = wrapper.getPluginClassLoader()
                    .loadClass(wrapper.getDescriptor().getPluginClass())
                    .asSubclass(Plugin.class);
            try {
                return type.getConstructor(PluginWrapper.class).newInstance(wrapper);
            } catch (NoSuchMethodException _) {
                return type.getConstructor().newInstance();
            }
        });
    }

    @Override
    protected PluginState stopPlugin(String id, boolean stopDependents) {
        try (ContextLoader _ = ContextLoader.switchTo(getPluginClassLoader(id))) {
            return super.stopPlugin(id, stopDependents);
        }
    }

    private void stop(PluginWrapper wrapper) {
        if (stopPlugin(wrapper.getPluginId(), false) == PluginState.FAILED) {
            throw new McaException("It failed to stop.", wrapper.getFailedException());
        }
    }

    private LoadedComponent construct(PluginPackage plugin, Class<? extends Component> type) {
        Component component = call(plugin, () -> type.getConstructor().newInstance());
        String origin = plugin.origin().toString();
        owner.own(component, origin);
        Set<String> dependencies = new TreeSet<>();
        addDependencies(plugin.descriptor(), dependencies);
        return new LoadedComponent(component, plugin.descriptor().getVersion(), origin, List.copyOf(dependencies));
    }

    private void addDependencies(PluginDescriptor descriptor, Set<String> found) {
        for (PluginDependency dependency : descriptor.getDependencies()) {
            PluginWrapper other = getPlugin(dependency.getPluginId());
            if (other != null
                    && found.add(
                            other.getPluginId() + " " + other.getDescriptor().getVersion())) {
                addDependencies(other.getDescriptor(), found);
            }
        }
    }

    /** Runs a step that may run the plugin's code. */
    private <T> T call(PluginPackage plugin, Callable<T> step) {
        try (ContextLoader _ = ContextLoader.switchTo(getPluginClassLoader(plugin.id()))) {
            return step.call();
        } catch (McaException named) {
            throw named;
        } catch (Throwable e) {
            throw PluginPackage.refusal(plugin.origin(), LoadedComponent.reason(e), e);
        }
    }

    private PluginPackage at(Path root) {
        return Objects.requireNonNull(byRoot.get(root));
    }
}
