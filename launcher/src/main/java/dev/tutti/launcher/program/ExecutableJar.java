package dev.tutti.launcher.program;

import dev.tutti.launcher.UsageException;
import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/**
 * What {@code java -jar} takes from a manifest. Ranks cannot be started that way, as it would keep Tutti off their class
 * path. {@code Class-Path} and {@code Multi-Release} hold for any jar on a class path, and native access is always on.
 *
 * @param jvmOptions those that do what the other attributes ask for
 */
public record ExecutableJar(String mainClass, List<String> jvmOptions) {
    /** Names the jar whose {@code Launcher-Agent-Class} a rank must start. */
    private static final String AGENT_PROPERTY = "dev.tutti.agent";

    public static ExecutableJar read(Path file) {
        Attributes attributes;
        try (JarFile jar = new JarFile(file.toFile())) {
            Manifest manifest = jar.getManifest();
            attributes = manifest == null ? new Attributes() : manifest.getMainAttributes();
        } catch (IOException e) {
            throw new UsageException(file + " is not a valid jar: " + e.getMessage(), e);
        }
        String mainClass = attributes.getValue(Attributes.Name.MAIN_CLASS);
        if (mainClass == null) {
            throw new UsageException(
                    file + " has no Main-Class in its manifest. Name the class: -cp " + file + " MainClass");
        }
        List<String> options = new ArrayList<>();
        addPackages(attributes, "Add-Exports", "--add-exports=", options);
        addPackages(attributes, "Add-Opens", "--add-opens=", options);
        if (attributes.getValue("Launcher-Agent-Class") != null) {
            options.add("--add-exports=java.instrument/sun.instrument=ALL-UNNAMED");
            options.add("-D" + AGENT_PROPERTY + "=" + file);
        }
        return new ExecutableJar(mainClass.strip(), List.copyOf(options));
    }

    /** Starts the agent of this rank's jar, if it has one, by the call that {@code java -jar} makes. */
    public static void startAgent() throws ReflectiveOperationException {
        String jar = System.clearProperty(AGENT_PROPERTY);
        if (jar != null) {
            try {
                Class.forName("sun.instrument.InstrumentationImpl")
                        .getMethod("loadAgent", String.class)
                        .invoke(null, jar);
            } catch (InvocationTargetException e) {
                throw new IllegalStateException("The Launcher-Agent-Class of " + jar + " has failed.", e.getCause());
            }
        }
    }

    /** A manifest may name packages that this JDK lacks, while an option that does so draws a warning. */
    private static void addPackages(Attributes attributes, String name, String option, List<String> options) {
        String value = attributes.getValue(name);
        for (String each : value == null ? new String[0] : value.split(" ", -1)) {
            String[] parts = each.strip().split("/", -1);
            if (parts.length == 2
                    && ModuleFinder.ofSystem()
                            .find(parts[0])
                            .filter(module -> module.descriptor().packages().contains(parts[1]))
                            .isPresent()) {
                options.add(option + each.strip() + "=ALL-UNNAMED");
            }
        }
    }
}
