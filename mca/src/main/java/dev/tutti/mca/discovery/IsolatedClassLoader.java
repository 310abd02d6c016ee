package dev.tutti.mca.discovery;

import dev.tutti.mca.context.ContextLoader;
import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.pf4j.PluginClassLoader;
import org.pf4j.PluginManager;

/** The class loader of one plugin: its own classes come first, except for the types that it shares with the host. */
final class IsolatedClassLoader extends PluginClassLoader implements ContextLoader.OfPlugin {
    static final String SERVICES = "META-INF/services/dev.tutti.mca.Component";

    private static final List<String> SHARED =
            List.of("dev.tutti.", "org.jspecify.", "org.slf4j.", "com.typesafe.config.");

    /**
     * The JDK keeps one open copy of each jar that was read through a URL, for the whole JVM. It would outlive the
     * job, or be closed by one job while another reads it.
     */
    private static final URLStreamHandler UNCACHED = new URLStreamHandler() {
        @Override
        protected URLConnection openConnection(URL url) throws IOException {
            URLConnection connection = URI.create(url.toString()).toURL().openConnection();
            connection.setUseCaches(false);
            return connection;
        }
    };

    private final Path origin;

    IsolatedClassLoader(PluginManager manager, PluginPackage plugin, ClassLoader host) {
        super(manager, plugin.descriptor(), host);
        origin = plugin.origin();
        plugin.classPath().forEach(entry -> addFile(entry.toFile()));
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

    /** The components of the host and of other plugins are found by their own loaders. */
    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        return name.equals(SERVICES) ? findResources(name) : super.getResources(name);
    }

    @Override
    public @Nullable URL findResource(String name) {
        URL found = super.findResource(name);
        return found == null ? null : uncached(found);
    }

    @Override
    public Enumeration<URL> findResources(String name) throws IOException {
        return Collections.enumeration(Collections.list(super.findResources(name)).stream()
                .map(IsolatedClassLoader::uncached)
                .toList());
    }

    @Override
    public String toString() {
        return "the class loader of " + origin;
    }

    private static URL uncached(URL url) {
        try {
            return url.getProtocol().equals("jar") ? URL.of(URI.create(url.toString()), UNCACHED) : url;
        } catch (MalformedURLException | IllegalArgumentException notAUri) {
            return url;
        }
    }
}
