package dev.tutti.system.cluster;

import dev.tutti.system.Checkout;
import dev.tutti.system.Command;
import dev.tutti.tools.Tool;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** One host of a {@link Cluster}. */
public final class Host {
    private final String name;
    private final String address;
    private final long init;
    private final Path folder;
    private final Path hostsFile;

    Host(String name, String address, long init, Path folder, Path hostsFile) {
        this.name = name;
        this.address = address;
        this.init = init;
        this.folder = folder;
        this.hostsFile = hostsFile;
    }

    /** Returns the words that run a main class of these tests, in a JVM that is quick to start. */
    public static List<Object> javaWords(Class<?> main) {
        return List.of(
                Path.of(System.getProperty("java.home"), "bin", "java"),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName());
    }

    public String name() {
        return name;
    }

    /** Returns the address of its {@code eth0}. */
    public String address() {
        return address;
    }

    /**
     * Returns a command that runs here, in the cluster's folder; a list among the words stands for its elements. The
     * process that is started is {@code nsenter}, and the command is its only child.
     */
    public Command command(Object... words) {
        Stream<Object> enter = Stream.of(
                "nsenter", "--net", "--uts", "--pid", "--mount", "--target", init, "env", "--chdir=" + folder);
        Stream<?> flat =
                Stream.of(words).flatMap(word -> word instanceof List<?> list ? list.stream() : Stream.of(word));
        return Command.of(Stream.concat(enter, flat).toArray())
                .env("PATH", Tool.PATH)
                .env("HOME", folder)
                .env("TMPDIR", folder.resolve("tmp"));
    }

    /** Returns a command that runs a main class of these tests here, with no launcher. */
    public Command java(Class<?> main, Object... arguments) {
        return command(javaWords(main), List.of(arguments));
    }

    /** Returns the packaged {@code tutti} command, run here. */
    public Command tutti(Object... arguments) {
        return command(Checkout.distribution().resolve("bin/tutti"), List.of(arguments))
                .cached();
    }

    /** Runs a script here, which must succeed, and returns its output. */
    public String shell(String script) {
        return command("sh", "-ec", script).run().succeeded().out();
    }

    /** Replaces its {@code /etc/hosts}. */
    public void resolve(String... lines) {
        try {
            Files.writeString(hostsFile, "127.0.0.1 localhost\n" + String.join("\n", lines) + "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns what has been started here and still runs. */
    public List<ProcessHandle> processes() {
        String namespace = namespaceOf(init);
        return ProcessHandle.allProcesses()
                .filter(process ->
                        process.pid() != init && namespaceOf(process.pid()).equals(namespace))
                .filter(process -> process.info().command().isPresent())
                .toList();
    }

    private static String namespaceOf(long pid) {
        try {
            return Files.readSymbolicLink(Path.of("/proc/" + pid + "/ns/pid")).toString();
        } catch (IOException ended) {
            return "none for " + pid;
        }
    }
}
