package dev.tutti.system;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;

/**
 * A command line, run as a user would: {@code Command.tutti("run", "-n", 2, file).run().succeeded().out()}.
 *
 * <p>It runs at the root of the checkout, with the tests' JDK as {@code JAVA_HOME} and none of the caller's settings.
 */
public final class Command {
    private final ProcessBuilder builder;
    private String input = "";
    private Duration timeout = Duration.ofSeconds(90);

    private Command(Stream<?> words) {
        builder = new ProcessBuilder(words.map(String::valueOf).toList()).directory(Checkout.ROOT.toFile());
        builder.environment()
                .keySet()
                .removeIf(name -> name.matches("TUTTI_.*|CLASSPATH|JAVA_TOOL_OPTIONS|JDK_JAVA_OPTIONS|_JAVA_OPTIONS"));
        // No test may write to the home folder, or leave the cache's maker running.
        builder.environment().put("TUTTI_CACHE", "off");
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    }

    /** Any program and its arguments. */
    public static Command of(Object... words) {
        return new Command(Stream.of(words));
    }

    /** The packaged {@code tutti} command. It exists in {@code verify}, so name the test class {@code *IT}. */
    public static Command tutti(Object... arguments) {
        return new Command(Stream.concat(Stream.of(Checkout.distribution().resolve("bin/tutti")), Stream.of(arguments)))
                .cached();
    }

    /** A bash script that stops at its first failure, with the packaged {@code tutti} on its PATH. */
    public static Command shell(String script) {
        return of("bash", "-euo", "pipefail", "-c", script)
                .env("PATH", Checkout.distribution().resolve("bin") + ":" + System.getenv("PATH"));
    }

    /** Lets the packaged {@code tutti} use its start-up cache, as a user's does. No other installation may be run. */
    public Command cached() {
        return env("TUTTI_CACHE", Checkout.startupCache());
    }

    public Command in(Path folder) {
        builder.directory(folder.toFile());
        return this;
    }

    public Command env(String name, Object value) {
        builder.environment().put(name, value.toString());
        return this;
    }

    public Command withoutEnv(String name) {
        builder.environment().remove(name);
        return this;
    }

    public Command input(String text) {
        input = text;
        return this;
    }

    public Command timeout(Duration limit) {
        timeout = limit;
        return this;
    }

    /** Runs it to its end. */
    public Result run() {
        try (Running running = start()) {
            running.type(input);
            return running.await();
        }
    }

    /** Starts it, with its standard input open. */
    public Running start() {
        try {
            Path folder = Checkout.scratch("output");
            Path out = Files.createFile(folder.resolve("out"));
            Path err = Files.createFile(folder.resolve("err"));
            Process process = builder.redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
            return new Running(String.join(" ", builder.command()), process, out, err, timeout);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
