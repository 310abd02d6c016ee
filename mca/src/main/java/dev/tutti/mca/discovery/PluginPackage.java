package dev.tutti.mca.discovery;

import dev.tutti.mca.McaException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.pf4j.PluginDescriptor;

/**
 * A plugin on disk, none of whose code has been loaded.
 *
 * @param origin the jar, zip or folder that the user knows
 * @param root the same, or the folder that a zip was unpacked in
 * @param classPath its own classes, and then its libraries
 * @param plainJar whether it has no descriptor of its own
 */
record PluginPackage(Path origin, Path root, PluginDescriptor descriptor, List<Path> classPath, boolean plainJar) {
    static McaException refusal(Path origin, String reason, @Nullable Throwable cause) {
        return new McaException("Cannot load the plugin " + origin + ": " + reason, cause);
    }

    String id() {
        return descriptor.getPluginId();
    }

    McaException refusal(String reason) {
        return refusal(origin, reason, null);
    }
}
