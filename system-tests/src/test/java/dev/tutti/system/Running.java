package dev.tutti.system;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** A command that has been started. Closing it kills whatever is left of it. */
public final class Running implements AutoCloseable {
    private final String command;
    private final Process process;
    private final Path out;
    private final Path err;
    private final Duration timeout;

    Running(String command, Process process, Path out, Path err, Duration timeout) {
        this.command = command;
        this.process = process;
        this.out = out;
        this.err = err;
        this.timeout = timeout;
    }

    public ProcessHandle handle() {
        return process.toHandle();
    }

    /** Writes all of its standard input. */
    public void type(String text) {
        try (OutputStream input = process.getOutputStream()) {
            input.write(text.getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits until its standard output so far meets a condition, and returns that output. */
    public String awaitOutput(Predicate<String> condition) {
        until(() -> !process.isAlive() || condition.test(read(out)));
        if (!condition.test(read(out))) {
            throw failure("ended without the expected output");
        }
        return read(out);
    }

    /** Waits until its standard error holds some text. */
    public void awaitError(String text) {
        until(() -> !process.isAlive() || read(err).contains(text));
        if (!read(err).contains(text)) {
            throw failure("ended without the expected error output");
        }
    }

    /** Waits for its end. */
    public Result await() {
        until(() -> !process.isAlive());
        return new Result(command, process.exitValue(), read(out), read(err));
    }

    @Override
    public void close() {
        List<ProcessHandle> descendants = process.descendants().toList();
        process.destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
    }

    private void until(BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > timeout.toNanos()
                    || Thread.currentThread().isInterrupted()) {
                throw failure("timed out");
            }
            LockSupport.parkNanos(10_000_000);
        }
    }

    private AssertionError failure(String what) {
        return new AssertionError("%s %s%nstdout:%n%s%nstderr:%n%s".formatted(command, what, read(out), read(err)));
    }

    private static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
