package dev.tutti.system.docs;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** Compiles one JUnit class of the manual and runs it. Exits with 1 unless it has tests and all of them pass. */
final class JUnitRunner {
    private JUnitRunner() {}

    /** Returns the class path of this class and JUnit alone, so that a snippet cannot use the tests' other libraries. */
    static String classPath() {
        Stream<String> junit = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> entry.matches(".*/(junit-|opentest4j|apiguardian)[^/]*\\.jar"));
        URL own = JUnitRunner.class.getProtectionDomain().getCodeSource().getLocation();
        return Stream.concat(Stream.of(Path.of(URI.create(own.toString())).toString()), junit)
                .collect(joining(File.pathSeparator));
    }

    static void main(String[] arguments) throws IOException, ClassNotFoundException {
        Path source = Path.of(arguments[0]);
        if (ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, source.toString()) != 0) {
            System.exit(1);
        }
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {source.resolveSibling("").toUri().toURL()})) {
            Class<?> tests = loader.loadClass(source.getFileName().toString().replace(".java", ""));
            LauncherFactory.create()
                    .execute(
                            LauncherDiscoveryRequestBuilder.request()
                                    .selectors(DiscoverySelectors.selectClass(tests))
                                    .build(),
                            listener);
        }
        TestExecutionSummary summary = listener.getSummary();
        summary.printFailuresTo(new PrintWriter(System.out, true, StandardCharsets.UTF_8));
        System.exit(summary.getTestsSucceededCount() > 0 && summary.getTotalFailureCount() == 0 ? 0 : 1);
    }
}
