package dev.tutti.system.embedding;

import dev.tutti.system.Checkout;
import dev.tutti.system.Command;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;

/**
 * A Maven repository with this build installed in it. Everybody else's artifacts are links into the user's repository,
 * so nothing is downloaded twice, and no Tutti that was installed there is seen or touched.
 */
final class Installation {
    private final Path repository =
            Files.createTempDirectory(Checkout.ROOT.resolve("system-tests/target"), "repository");

    Installation() throws IOException {
        Path cache =
                Path.of(System.getProperty("localRepository", System.getProperty("user.home") + "/.m2/repository"));
        link(cache, repository, "dev");
        link(cache.resolve("dev"), Files.createDirectory(repository.resolve("dev")), "tutti");
        String version = "";
        for (Path module : modules()) {
            Properties built = new Properties();
            try (InputStream in = Files.newInputStream(module.resolve("target/maven-archiver/pom.properties"))) {
                built.load(in);
            }
            String artifact = built.getProperty("artifactId");
            version = built.getProperty("version");
            install(module.resolve("pom.xml"), artifact, version, "pom");
            install(module.resolve("target/" + artifact + "-" + version + ".jar"), artifact, version, "jar");
        }
        install(Checkout.ROOT.resolve("pom.xml"), "tutti-parent", version, "pom");
        install(Checkout.ROOT.resolve("bom/pom.xml"), "tutti-bom", version, "pom");
    }

    /** Runs {@code mvn package} in a project, and returns its log. */
    String build(Path project) {
        return Command.of(Checkout.ROOT.resolve("mvnw"), "-B", "-ntp", "-Dmaven.repo.local=" + repository, "package")
                .env("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
                .timeout(Duration.ofMinutes(5))
                .in(project)
                .run()
                .succeeded()
                .out();
    }

    private static List<Path> modules() throws IOException {
        try (Stream<Path> folders = Files.list(Checkout.ROOT)) {
            return folders.filter(folder -> !folder.endsWith("system-tests"))
                    .filter(folder -> Files.exists(folder.resolve("target/maven-archiver/pom.properties")))
                    .toList();
        }
    }

    private static void link(Path from, Path to, String except) throws IOException {
        if (Files.isDirectory(from)) {
            try (Stream<Path> groups = Files.list(from)) {
                for (Path group : groups.filter(each -> !each.endsWith(except)).toList()) {
                    Files.createSymbolicLink(to.resolve(group.getFileName()), group);
                }
            }
        }
    }

    private void install(Path file, String artifact, String version, String extension) throws IOException {
        Path folder = Files.createDirectories(repository.resolve(Path.of("dev/tutti", artifact, version)));
        Files.copy(file, folder.resolve(artifact + "-" + version + "." + extension));
    }
}
