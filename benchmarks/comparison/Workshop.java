import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Installs the peers and compiles their programs, in a folder that lasts for one comparison. */
final class Workshop implements AutoCloseable {
    static final Path CHECKOUT = Path.of(System.getProperty("checkout"));

    /** The command as users install it, without a checkout's test for stale sources. */
    static final Path TUTTI = CHECKOUT.resolve("launcher/target/unpacked/bin/tutti");

    static final Path JDK = Path.of(System.getProperty("java.home"), "bin");

    /** The class path of a program on Tutti. */
    static final String LIBRARY = System.getProperty("library");

    private static final long PATIENCE_MINUTES = 15;

    private final Map<Peer, Path> prefixes;
    private final Path folder = Files.createTempDirectory("tutti-compare-");
    private final Set<String> versions = new LinkedHashSet<>();

    Workshop(Map<Peer, Path> prefixes) throws IOException {
        this.prefixes = prefixes;
    }

    /** Makes a command of words and of lists of words. */
    static ProcessBuilder command(Object... words) {
        List<String> flat = Stream.of(words)
                .flatMap(word -> word instanceof Collection<?> several ? several.stream() : Stream.of(word))
                .map(String::valueOf)
                .toList();
        ProcessBuilder builder = new ProcessBuilder(flat).redirectError(Redirect.INHERIT);
        builder.environment().put("OMPI_ALLOW_RUN_AS_ROOT", "1");
        builder.environment().put("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1");
        // conda's wrappers would otherwise ask for conda's own compiler.
        builder.environment().put("OMPI_CC", "gcc");
        builder.environment().put("MPICH_CC", "gcc");
        return builder;
    }

    /** Runs a command to its end, and returns its output. */
    static String run(Object... words) throws IOException, InterruptedException {
        return runTogether(List.of(command(words)));
    }

    /** Runs commands side by side to their ends, and returns the first one's output. If one fails, it ends the others. */
    static String runTogether(List<ProcessBuilder> commands) throws IOException, InterruptedException {
        List<Process> processes = new CopyOnWriteArrayList<>();
        CompletableFuture<Void> alarm = new CompletableFuture<Void>().orTimeout(PATIENCE_MINUTES, TimeUnit.MINUTES);
        alarm.whenComplete((_, _) -> processes.forEach(Workshop::kill));
        try {
            for (ProcessBuilder command : commands) {
                processes.add(command.start());
                processes.getLast().getOutputStream().close();
            }
            processes.forEach(process -> process.onExit().thenRun(() -> {
                if (process.exitValue() != 0) {
                    alarm.complete(null);
                }
            }));
            String output = new String(processes.getFirst().getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            for (Process process : processes) {
                if (process.waitFor() != 0) {
                    throw new IllegalStateException((alarm.isCompletedExceptionally() ? "this hung: " : "this failed: ")
                            + String.join(" ", commands.getFirst().command()) + "\n" + output);
                }
            }
            return output;
        } finally {
            alarm.complete(null);
            processes.forEach(Workshop::kill);
        }
    }

    static void kill(Process process) {
        if (process.isAlive()) {
            process.descendants().toList().forEach(ProcessHandle::destroyForcibly);
            process.toHandle().destroyForcibly();
        }
    }

    Path newFolder() throws IOException {
        return Files.createTempDirectory(folder, "");
    }

    /** Returns one of a peer's commands, after installing the peer if need be. */
    String tool(Peer peer, String name) throws IOException, InterruptedException {
        if (peer == Peer.SYSTEM && !prefixes.containsKey(peer)) {
            return name;
        }
        String cache = Objects.requireNonNullElse(
                System.getenv("XDG_CACHE_HOME"), System.getProperty("user.home") + "/.cache");
        Path prefix = prefixes.getOrDefault(peer, Path.of(cache, "tutti-peers", peer.toString()));
        Path tool = prefix.resolve("bin").resolve(name).toAbsolutePath();
        if (!Files.exists(tool)) {
            if (prefixes.containsKey(peer)) {
                throw new IllegalArgumentException("--prefix " + peer + "=" + prefix + ": there is no " + tool + ".");
            }
            System.err.println("Installing " + peer.condaPackage + " into " + prefix + " with micromamba");
            run("micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", peer.condaPackage);
        }
        return tool.toString();
    }

    /** Returns a peer's version, and notes it for the section's setting. */
    String version(Peer peer) throws IOException, InterruptedException {
        String version = run(tool(peer, "mpiexec"), "--version").replaceFirst("(?s).*?(\\d+\\.\\d+(\\.\\d+)?).*", "$1");
        note(peer.label + " " + version);
        return version;
    }

    void note(String version) {
        versions.add(version);
    }

    List<String> takeVersions() {
        List<String> noted = new ArrayList<>(versions);
        versions.clear();
        return noted;
    }

    Path compileC(Peer peer, String source, String... options) throws IOException, InterruptedException {
        Path program = newFolder().resolve("program");
        String compiler = tool(peer, "mpicc");
        List<String> libraries = compiler.contains("/")
                ? List.of("-Wl,-rpath," + Path.of(compiler).getParent().resolveSibling("lib"))
                : List.of();
        run(
                compiler,
                "-O2",
                List.of(options),
                "-o",
                program,
                CHECKOUT.resolve("benchmarks").resolve(source),
                libraries);
        return program;
    }

    /** Returns the folder of the classes of some programs, and of the sources beside them that they use. */
    Path compileJava(String classPath, String... programs) throws IOException, InterruptedException {
        Path classes = newFolder();
        List<Path> sources = Stream.of(programs)
                .map(name -> CHECKOUT.resolve("benchmarks/programs/" + name + ".java"))
                .toList();
        Path beside = sources.getFirst().getParent();
        run(JDK.resolve("javac"), "-cp", classPath, "-sourcepath", beside, "-d", classes, sources);
        return classes;
    }

    @Override
    public void close() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
