package dev.tutti.mca.discovery;

import dev.tutti.mca.Component;
import dev.tutti.mca.McaException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.jar.JarFile;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** Loads one plugin jar, or says why not. */
final class PluginJar {
    static final String SERVICES = "META-INF/services/dev.tutti.mca.Component";

    private PluginJar() {}

    /** Constructs the jar's own components. Its loader joins the list at once, to be closed whatever happens. */
    static List<LoadedComponent> load(Path path, ClassLoader host, List<Closeable> loaders) {
        // A class loader would take a corrupt jar for an empty one.
        try (JarFile jar = new JarFile(path.toFile(), false, ZipFile.OPEN_READ, Runtime.version())) {
            if (jar.getEntry(SERVICES) == null) {
                throw refusal(
                        path,
                        "it lists no component. Name the component's class in " + SERVICES + ". If the jar is a"
                                + " library that a plugin needs, bundle it in that plugin's jar.",
                        null);
            }
            PluginLoader loader = new PluginLoader(path, host);
            loaders.add(loader);
            return construct(path, loader, new LinkCheck(jar, host));
        } catch (ZipException e) {
            throw refusal(path, "it is corrupt, or not a jar (" + e.getMessage() + "). Copy or build it again.", e);
        } catch (IOException e) {
            throw refusal(path, "it cannot be read (" + e + ").", e);
        } catch (ServiceConfigurationError | LinkageError | SecurityException | IllegalArgumentException e) {
            throw refusal(path, LoadedComponent.reason(e), e);
        }
    }

    private static List<LoadedComponent> construct(Path path, ClassLoader loader, LinkCheck links) throws IOException {
        List<LoadedComponent> found = new ArrayList<>();
        for (ServiceLoader.Provider<Component> provider :
                ServiceLoader.load(Component.class, loader).stream().toList()) {
            // A fat jar also lists the standard components, which resolve to the host's copies.
            if (provider.type().getClassLoader() != loader) {
                continue;
            }
            Set<String> missing = links.missingFrom(provider.type());
            if (!missing.isEmpty()) {
                throw refusal(
                        path,
                        "it was built for a newer Tutti, or needs a module that is not installed. It uses "
                                + String.join(", ", missing) + ", which " + ClassPathComponents.tutti()
                                + " lacks. Upgrade Tutti, or rebuild the plugin against this version.",
                        null);
            }
            found.add(new LoadedComponent(
                    provider.get(), ClassPathComponents.versionOf(provider.type()), path.toString()));
        }
        if (found.isEmpty()) {
            throw refusal(
                    path,
                    "its " + SERVICES + " lists no component of its own. If it is a shaded jar, merge the service"
                            + " files with ServicesResourceTransformer.",
                    null);
        }
        return found;
    }

    private static McaException refusal(Path path, String reason, @Nullable Throwable cause) {
        return new McaException("Cannot load the plugin " + path + ": " + reason, cause);
    }
}
