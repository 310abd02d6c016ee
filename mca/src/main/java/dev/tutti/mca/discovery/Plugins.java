package dev.tutti.mca.discovery;

import dev.tutti.mca.Component;
import dev.tutti.mca.context.ContextLoader;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.slf4j.LoggerFactory;

/** Loads the plugins of one configuration, and closes all that was made for it. Without a path it does not touch pf4j. */
public final class Plugins {
    private record Owned(AutoCloseable resource, String name) {}

    private final Deque<Owned> owned = new ArrayDeque<>();
    private final List<String> warnings = new ArrayList<>();

    /** Starts the plugins on a path and constructs their components; the setting says where the path was named. */
    public List<LoadedComponent> load(List<Path> path, String setting, ClassLoader program) {
        if (path.isEmpty()) {
            return List.of();
        }
        List<PluginPackage> found = new PluginPath(this).read(path, setting);
        return new JobPluginManager(this, ClassPathComponents.host(program)).componentsOf(found);
    }

    /** Returns a sentence on each thing on the path that was not loaded, or that may not work. */
    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    /** Has a component that Tutti made closed with the rest, if it is {@link AutoCloseable}. */
    public void own(Component component, String origin) {
        if (component instanceof AutoCloseable resource) {
            closeLater(resource, "the component " + component.getClass().getName() + " (from " + origin + ")");
        }
    }

    /** Closes in the reverse order of making: components, then plugins, their class loaders, and unpacked zips. */
    public synchronized void close() {
        while (!owned.isEmpty()) {
            Owned next = owned.pop();
            try (ContextLoader _ = ContextLoader.forCodeOf(next.resource())) {
                next.resource().close();
            } catch (Throwable e) {
                LoggerFactory.getLogger(Plugins.class).warn("Cannot close {}", next.name(), e);
            }
        }
    }

    synchronized void closeLater(AutoCloseable resource, String name) {
        owned.push(new Owned(resource, name));
    }

    void skip(Object what, String reason) {
        warn(what + " is not loaded: " + reason);
    }

    void warn(String sentence) {
        warnings.add(sentence);
    }
}
