package dev.tutti.launcher.command;

import dev.tutti.launcher.program.ClassPath;
import dev.tutti.mca.config.Configuration;
import dev.tutti.mca.config.Mca;
import dev.tutti.runtime.config.Frameworks;
import java.io.File;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say which components there are and what their parameters hold. */
public final class SettingOptions {
    @Option(
            names = {"--mca", "-mca"},
            arity = "2",
            paramLabel = "NAME VALUE",
            hideParamSyntax = true,
            description = "Set a parameter; 'tutti info' lists them.")
    private List<String> assignments = new ArrayList<>();

    @Option(names = "--mca-file", paramLabel = "FILE", description = "Read 'name = value' lines, as Open MPI does.")
    private List<Path> mcaFiles = new ArrayList<>();

    @Option(names = "--config", paramLabel = "FILE", description = "Read a HOCON file in place of application.conf.")
    private List<Path> configFiles = new ArrayList<>();

    @Option(names = "--plugins", paramLabel = "DIR", description = "Load the plugins in a folder, or one plugin.")
    private List<String> pluginFolders = new ArrayList<>();

    @Option(
            names = {"-cp", "-classpath", "--class-path"},
            paramLabel = "PATH",
            description = "Your classes and jars (default: CLASSPATH, else the current folder).")
    private @Nullable String classPath;

    @Nullable
    ClassPath givenClassPath(@Nullable Path directory) {
        return classPath == null ? null : ClassPath.ofOption(classPath, directory);
    }

    /** Adds a value, as {@code --mca} does. */
    public void set(String name, String value) {
        assignments.addAll(List.of(name, value));
    }

    ClassPath classPath() {
        return ClassPath.parse(classPath == null ? ClassPath.byDefault() : classPath);
    }

    /** Checks every source, and uses the result while its plugins are loaded. */
    public <T> T resolve(Function<Configuration, T> use) throws IOException {
        Warnings warnings = new Warnings();
        return resolve(classPath(), List.of(), Map.of(), warnings, configuration -> {
            warnings.log();
            return use.apply(configuration);
        });
    }

    /** Checks every source, as a rank with this class path, JVM options and variables would, and uses the result. */
    <T> T resolve(
            ClassPath program,
            List<String> jvmOptions,
            Map<String, String> exported,
            Warnings warnings,
            Function<Configuration, T> use)
            throws IOException {
        Mca.Builder builder = Frameworks.builder()
                .forLauncher(LaunchParameter.allNames())
                .environment(environment(exported))
                .systemProperties(properties(jvmOptions));
        configFiles.forEach(builder::configFile);
        mcaFiles.forEach(builder::mcaFile);
        List<String> folders = new ArrayList<>();
        for (String folder : pluginFolders) {
            // Otherwise a colon separates several.
            folders.add(new File(folder).exists() ? Mca.inPathList(Path.of(folder)) : folder);
        }
        for (int i = 0; i < assignments.size(); i += 2) {
            builder.set(assignments.get(i), assignments.get(i + 1), "--mca");
            if (assignments.get(i).equals(Mca.PLUGIN_PATH)) {
                folders.add(assignments.get(i + 1));
            }
        }
        if (!pluginFolders.isEmpty()) {
            builder.set(Mca.PLUGIN_PATH, String.join(File.pathSeparator, folders), "--plugins");
        }
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        try (URLClassLoader loader = program.loader()) {
            // A parameter may name one of the program's resources.
            thread.setContextClassLoader(loader);
            try (Mca mca = builder.open()) {
                warnings.ignored.addAll(mca.configuration().ignored());
                warnings.others.addAll(mca.configuration().warnings());
                return use.apply(mca.configuration());
            }
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    /** The parameters among the variables of {@code -x} are checked like any others, and hold for the launcher too. */
    private static Map<String, String> environment(Map<String, String> exported) {
        Map<String, String> environment = new HashMap<>(System.getenv());
        for (Map.Entry<String, String> variable : exported.entrySet()) {
            if (variable.getKey().matches("(TUTTI|OMPI|PRTE|PMIX)_MCA_.*")) {
                environment.put(variable.getKey(), variable.getValue());
            }
        }
        return environment;
    }

    private static Properties properties(List<String> jvmOptions) {
        Properties properties = new Properties();
        properties.putAll(System.getProperties());
        for (String option : jvmOptions) {
            if (option.startsWith("-D")) {
                String[] parts = option.substring(2).split("=", 2);
                properties.setProperty(parts[0], parts.length == 2 ? parts[1] : "");
            }
        }
        return properties;
    }
}
