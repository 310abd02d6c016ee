package dev.tutti.mca.config;

import com.typesafe.config.Config;
import dev.tutti.mca.Component;
import dev.tutti.mca.McaException;
import dev.tutti.mca.Parameter;
import dev.tutti.mca.discovery.ClassPathComponents;
import dev.tutti.mca.discovery.Plugins;
import dev.tutti.mca.discovery.Versions;
import dev.tutti.mca.source.Assignment;
import dev.tutti.mca.source.Precedence;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Finds components, resolves their parameters, and keeps plugins loaded until it is closed. Threads may share it. */
public final class Mca implements AutoCloseable {
    /** The parameter that lists folders of plugins, separated by {@link File#pathSeparator}. It is built in. */
    public static final String PLUGIN_PATH = Assignment.PLUGIN_PATH;

    /** The version of Tutti, also in a shaded jar. */
    public static final String VERSION = Versions.TUTTI;

    private final Configuration configuration;
    private final Plugins plugins;

    private Mca(Configuration configuration, Plugins plugins) {
        this.configuration = configuration;
        this.plugins = plugins;
    }

    /** Returns a builder that reads this process's environment, system properties and class path. */
    public static Builder builder() {
        return new Builder();
    }

    /** Returns the components and the values of their parameters. */
    public Configuration configuration() {
        return configuration;
    }

    /** Closes the components that it made, and stops and unloads the plugins. A second call does nothing. */
    @Override
    public void close() {
        plugins.close();
    }

    /** Logs one warning of all that is ignored, and then each of the others. */
    public static void warn(List<String> ignored, List<String> warnings) {
        if (!ignored.isEmpty()) {
            LoggerFactory.getLogger(Mca.class)
                    .warn("Ignoring what Tutti does not have:\n  {}", String.join("\n  ", ignored));
        }
        for (String warning : warnings) {
            LoggerFactory.getLogger(Mca.class).warn(warning);
        }
    }

    /** Returns a path as it stands in a list such as {@link #PLUGIN_PATH}: a colon in it gets a backslash. */
    public static String inPathList(Path path) {
        return File.pathSeparatorChar == ':' ? path.toString().replace(":", "\\:") : path.toString();
    }

    static List<Path> splitPaths(String text) {
        List<Path> paths = new ArrayList<>();
        // No path holds a NUL, so that can stand for the colons that do not separate.
        for (String path : text.replace("\\:", "\0").split(File.pathSeparator, -1)) {
            if (!path.isBlank()) {
                paths.add(Path.of(path.strip().replace('\0', ':')));
            }
        }
        return List.copyOf(paths);
    }

    /**
     * Gathers declarations and sources. From strongest to weakest, the sources are {@link #set}, system properties,
     * the environment, Open MPI files, HOCON, and reference.conf. Of two of one kind, the later wins.
     */
    public static final class Builder {
        private final Map<String, Framework> frameworks = new LinkedHashMap<>();
        private final Map<String, List<Parameter<?>>> groups = new LinkedHashMap<>();
        private final List<Component> instances = new ArrayList<>();
        private final Sources sources = new Sources();
        private @Nullable ClassLoader loader;

        private Builder() {}

        /** Declares a framework, and with it the parameter that lists its components. */
        public Builder framework(Framework framework) {
            if (frameworks.putIfAbsent(NameSyntax.require(framework.name(), "framework"), framework) != null) {
                throw new McaException("The framework \"" + framework.name() + "\" is declared twice.");
            }
            return this;
        }

        /** Declares parameters of no component, which users set as {@code prefix_name}. Calls for one prefix add up. */
        public Builder parameters(String prefix, List<? extends Parameter<?>> parameters) {
            groups.computeIfAbsent(NameSyntax.require(prefix, "group of parameters"), _ -> new ArrayList<>())
                    .addAll(parameters);
            return this;
        }

        /** Adds a component. It takes the place of one of the same class on the class path. */
        public Builder component(Component instance) {
            instances.add(instance);
            return this;
        }

        /**
         * Sets a parameter from code or the command line.
         *
         * @param source where it came from, to follow the word "from" in messages: {@code --mca}, say
         */
        public Builder set(String name, String value, String source) {
            sources.code.add(Assignment.of(name, value, Precedence.CODE, source));
            return this;
        }

        /** Reads the {@code tutti} section of a configuration, over any file and in place of application.conf. */
        public Builder config(Config config) {
            sources.configs.add(config);
            return this;
        }

        /** Reads the {@code tutti} section of a HOCON file, in place of application.conf. */
        public Builder configFile(Path file) {
            sources.configFiles.add(file);
            return this;
        }

        /** Reads an Open MPI parameter file. What only Open MPI has is {@link Configuration#ignored() ignored}. */
        public Builder mcaFile(Path file) {
            sources.mcaFiles.add(file);
            return this;
        }

        /**
         * Says that this process is a launcher, which passes {@link Configuration#exports()} on to its ranks. It calls
         * {@link #warn} itself, as it may have more to warn of.
         *
         * @param launchParameters those of Open MPI's parameters that it acts on
         */
        public Builder forLauncher(Set<String> launchParameters) {
            sources.launches = true;
            sources.launchParameters = launchParameters;
            return this;
        }

        /** Reads these variables in place of the process's. */
        public Builder environment(Map<String, String> variables) {
            sources.environment = Map.copyOf(variables);
            return this;
        }

        /** Reads these properties in place of the JVM's. */
        public Builder systemProperties(Properties properties) {
            sources.properties = properties;
            return this;
        }

        /** Looks for components and application.conf in this loader, in place of the thread's context loader. */
        public Builder classLoader(ClassLoader programLoader) {
            loader = programLoader;
            return this;
        }

        /**
         * Finds the components, and reads and checks every source.
         *
         * @throws McaException if anything is refused; no plugin then stays loaded
         */
        public Mca open() {
            ClassLoader program = loader == null ? ClassPathComponents.contextLoader() : loader;
            ConfigurationResolver resolver = new ConfigurationResolver(frameworks, sources, program);
            Plugins plugins = new Plugins();
            try {
                resolver.discover(instances, program, plugins);
                Configuration configuration = resolver.resolve(groups, plugins);
                if (!sources.launches) {
                    warn(configuration.ignored(), configuration.warnings());
                }
                return new Mca(configuration, plugins);
            } catch (RuntimeException | Error e) {
                plugins.close();
                if (e instanceof McaException && !plugins.warnings().isEmpty()) {
                    // A plugin that was left out is often why a name is unknown.
                    throw new McaException(e.getMessage() + "\n" + String.join("\n", plugins.warnings()), e.getCause());
                }
                throw e;
            }
        }
    }
}
