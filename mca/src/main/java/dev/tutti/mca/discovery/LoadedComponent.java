package dev.tutti.mca.discovery;

import dev.tutti.mca.Component;
import dev.tutti.mca.McaException;
import dev.tutti.mca.context.ContextLoader;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.ServiceConfigurationError;

/**
 * A component that has been constructed, but not yet checked.
 *
 * @param dependencies the plugins that its own depends on, each as its id and version
 */
public record LoadedComponent(Component component, String version, String origin, List<String> dependencies) {
    static final String BUNDLE = "Bundle that library in its jar or its lib/, or put it on the class path.";

    /** Describes a component that depends on no plugin. */
    public LoadedComponent(Component component, String version, String origin) {
        this(component, version, origin, List.of());
    }

    /** Returns whether a class is part of Tutti. */
    public static boolean isStandard(Class<?> type) {
        return type.getName().startsWith("dev.tutti.") && !(type.getClassLoader() instanceof ContextLoader.OfPlugin);
    }

    /** Says why loading or calling a component failed, in terms that its user can act on. */
    public static String reason(Throwable thrown) {
        Throwable cause = thrown.getCause();
        return switch (thrown) {
            case McaException e -> String.valueOf(e.getMessage());
            case ServiceConfigurationError e -> {
                String what = String.valueOf(e.getMessage()).replace(Component.class.getName() + ": ", "");
                yield cause == null ? what : what + ": " + reason(cause);
            }
            case InvocationTargetException _ when cause != null -> "a constructor failed: " + reason(cause);
            case ExceptionInInitializerError _ when cause != null -> "a static initialiser threw " + cause;
            case UnsupportedClassVersionError e ->
                "it was compiled for a newer Java than this one. Compile it with --release "
                        + Runtime.version().feature() + ". (" + e.getMessage() + ")";
            case LinkageError e
            when String.valueOf(e.getMessage()).replace('/', '.').contains("dev.tutti.") ->
                "it was built for another version of Tutti. Rebuild it against Tutti " + Versions.TUTTI + ". (" + e
                        + ")";
            case NoClassDefFoundError e ->
                "it needs the class " + String.valueOf(e.getMessage()).replace('/', '.') + ". " + BUNDLE;
            default -> thrown.toString();
        };
    }
}
