package dev.tutti.mca.discovery;

import dev.tutti.mca.Component;
import dev.tutti.mca.McaException;
import java.lang.module.ModuleDescriptor;
import java.net.URI;
import java.net.URL;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;

/** Finds the components of the class path and the module path. */
public final class ClassPathComponents {
    private ClassPathComponents() {}

    /** Returns the current thread's loader, or ours if it has none. */
    public static ClassLoader contextLoader() {
        return Objects.requireNonNullElse(Thread.currentThread().getContextClassLoader(), ownLoader());
    }

    /** Constructs each component that the program's loader or ours lists, except those of the given classes. */
    public static List<LoadedComponent> components(ClassLoader program, Set<Class<?>> except, Plugins owner) {
        Set<Class<?>> seen = new HashSet<>(except);
        List<LoadedComponent> found = new ArrayList<>();
        ClassLoader host = host(program);
        for (ClassLoader loader : host == ownLoader() ? List.of(host) : List.of(host, ownLoader())) {
            String origin = "the class path";
            try {
                Iterator<ServiceLoader.Provider<Component>> providers =
                        ServiceLoader.load(Component.class, loader).stream().iterator();
                while (providers.hasNext()) {
                    ServiceLoader.Provider<Component> provider = providers.next();
                    if (seen.add(provider.type())) {
                        origin = originOf(provider.type());
                        Component component = provider.get();
                        owner.own(component, origin);
                        found.add(new LoadedComponent(component, versionOf(provider.type()), origin));
                        origin = "the class path";
                    }
                }
            } catch (ServiceConfigurationError | LinkageError e) {
                throw new McaException("Cannot load a component from " + origin + ": " + LoadedComponent.reason(e), e);
            }
        }
        return found;
    }

    /** Returns the version that a class's module or manifest states, or else its jar's name. */
    public static String versionOf(Class<?> type) {
        if (LoadedComponent.isStandard(type)) {
            return Versions.TUTTI;
        }
        ModuleDescriptor module = type.getModule().getDescriptor();
        if (module != null && module.rawVersion().isPresent()) {
            return module.rawVersion().get();
        }
        String stated = type.getPackage().getImplementationVersion();
        if (stated != null) {
            return stated;
        }
        return Versions.inFileName(originOf(type)).orElse(Versions.UNKNOWN);
    }

    /** Returns the program's loader if it shares our API; in a container it may hold another copy, or none. */
    static ClassLoader host(ClassLoader program) {
        try {
            return program.loadClass(Component.class.getName()) == Component.class ? program : ownLoader();
        } catch (ClassNotFoundException e) {
            return ownLoader();
        }
    }

    private static ClassLoader ownLoader() {
        return Objects.requireNonNullElse(Component.class.getClassLoader(), ClassLoader.getSystemClassLoader());
    }

    private static String originOf(Class<?> type) {
        CodeSource source = type.getProtectionDomain().getCodeSource();
        URL location = source == null ? null : source.getLocation();
        if (location == null) {
            return "the class path";
        }
        try {
            String path = URI.create(location.toString()).getPath();
            return location.getProtocol().equals("file") && path != null ? path : location.toString();
        } catch (IllegalArgumentException notEscaped) {
            return location.getPath();
        }
    }
}
