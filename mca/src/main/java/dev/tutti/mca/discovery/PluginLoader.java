package dev.tutti.mca.discovery;

import java.io.IOException;
import java.net.URL;
import java.nio.file.Path;
import java.util.Enumeration;
import java.util.List;
import org.pf4j.ClassLoadingStrategy;
import org.pf4j.ClassLoadingStrategy.Source;
import org.pf4j.DefaultPluginDescriptor;
import org.pf4j.PluginClassLoader;

/** The class loader of one plugin: its own jar comes first, except for the types that it shares with the host. */
final class PluginLoader extends PluginClassLoader {
    private static final List<String> SHARED =
            List.of("dev.tutti.", "org.jspecify.", "org.slf4j.", "com.typesafe.config.");

    private final Path jar;

    PluginLoader(Path jar, ClassLoader host) throws IOException {
        // Plugins do not depend on each other, so pf4j never asks for the manager that would find them.
        super(
                null,
                new DefaultPluginDescriptor(),
                host,
                new ClassLoadingStrategy(List.of(Source.PLUGIN, Source.APPLICATION)));
        this.jar = jar;
        addURL(jar.toUri().toURL());
    }

    @Override
    public Class<?> loadClass(String name) throws ClassNotFoundException {
        if (SHARED.stream().anyMatch(name::startsWith)) {
            try {
                return getParent().loadClass(name);
            } catch (ClassNotFoundException notShared) {
                // A plugin of our own may live under dev.tutti.
                return super.loadClass(name);
            }
        }
        return super.loadClass(name);
    }

    /** The host's components have been found already. */
    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        return name.equals(PluginJar.SERVICES) ? findResources(name) : super.getResources(name);
    }

    @Override
    public String toString() {
        return "the class loader of " + jar;
    }
}
