package dev.tutti.mca.discovery;

import dev.tutti.mca.Component;
import dev.tutti.mca.McaException;
import java.util.ServiceConfigurationError;

/** A component that has been constructed, but not yet checked. */
public record LoadedComponent(Component component, String version, String origin) {
    /** The version of a component whose jar states none. */
    static final String NO_VERSION = "unknown";

    /** Says why loading or calling a component failed, in terms that its user can act on. */
    public static String reason(Throwable thrown) {
        Throwable cause = thrown.getCause();
        return switch (thrown) {
            case McaException e -> String.valueOf(e.getMessage());
            case ServiceConfigurationError e -> {
                String what = String.valueOf(e.getMessage()).replace(Component.class.getName() + ": ", "");
                yield cause == null ? what : what + ": " + reason(cause);
            }
            case ExceptionInInitializerError _ when cause != null -> "a static initialiser threw " + cause;
            case UnsupportedClassVersionError e ->
                "it was compiled for a newer Java than this one. Compile it with --release "
                        + Runtime.version().feature() + ". (" + e.getMessage() + ")";
            case LinkageError e
            when String.valueOf(e.getMessage()).replace('/', '.').contains("dev.tutti.") ->
                "it was built for another version of Tutti. Rebuild it against " + ClassPathComponents.tutti() + ". ("
                        + e + ")";
            case NoClassDefFoundError e ->
                "it needs the class " + String.valueOf(e.getMessage()).replace('/', '.')
                        + ". Bundle that library in its jar, or put it on the class path.";
            default -> thrown.toString();
        };
    }
}
