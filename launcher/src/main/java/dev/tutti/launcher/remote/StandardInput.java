package dev.tutti.launcher.remote;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tutti.launcher.Libc;
import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.invoke.MethodHandle;
import java.util.concurrent.locks.LockSupport;

/**
 * The launcher's input, which it reads for a rank 0 on another host whether or not that wants any. A job in a shell's
 * background would be stopped for reading its terminal. With SIGTTIN ignored the read fails instead, and is repeated
 * until the job is in the foreground.
 */
final class StandardInput {
    /** The same on Linux and macOS. */
    private static final int SIGTTIN = 21;

    private static final long SIG_IGN = 1;
    private static final long RETRY_NANOS = 200_000_000;

    private final MethodHandle tcgetpgrp = Libc.function("tcgetpgrp", FunctionDescriptor.of(JAVA_INT, JAVA_INT));

    StandardInput() throws IOException {
        if (isOurTerminal()) {
            try {
                var _ = (long) Libc.function("signal", FunctionDescriptor.of(JAVA_LONG, JAVA_INT, JAVA_LONG))
                        .invokeExact(SIGTTIN, SIG_IGN);
            } catch (Throwable e) {
                throw new IOException(e);
            }
        }
    }

    int read(byte[] bytes) throws IOException {
        while (true) {
            try {
                return System.in.read(bytes);
            } catch (IOException e) {
                if (!isOurTerminal()) {
                    throw e;
                }
                LockSupport.parkNanos(RETRY_NANOS);
            }
        }
    }

    private boolean isOurTerminal() throws IOException {
        try {
            return (int) tcgetpgrp.invokeExact(0) >= 0;
        } catch (Throwable e) {
            throw new IOException(e);
        }
    }
}
