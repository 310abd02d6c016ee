package dev.tutti.transport.verbs.ibv;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/**
 * Calls libibverbs and libc. Each shape of downcall takes long to link, so there are only two: on 64-bit Linux, every
 * argument that we pass travels in a register of its own, and a function ignores those that it does not take.
 */
@SuppressWarnings("restricted")
public class Library {
    private static final String NAME = "libibverbs.so.1";
    private static final int ARGUMENTS = 5;
    private static final int EPERM = 1;
    private static final int ENOMEM = 12;

    private static final MethodHandle SET_UP = Linker.nativeLinker()
            .downcallHandle(
                    FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                    Linker.Option.captureCallState("errno"));
    private static final MethodHandle DATA_PATH =
            Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG));

    record Result(long value, int errno) {}

    private final SymbolLookup symbols;

    /** A test overrides {@link #invoke} to stand in for a card. */
    Library(SymbolLookup symbols) {
        this.symbols = symbols;
    }

    public static Library load() throws IOException {
        SymbolLookup symbols;
        try {
            symbols = SymbolLookup.libraryLookup(NAME, Arena.global());
        } catch (IllegalArgumentException e) {
            throw new IOException(NAME + " is not installed; it comes with rdma-core", e);
        }
        if (symbols.find("_ibv_query_gid_table").isEmpty()) {
            throw new IOException(NAME + " is too old; install rdma-core 32 or later");
        }
        return new Library(symbols.or(Linker.nativeLinker().defaultLookup()));
    }

    /** Calls a function whose result needs no check, or is checked by the caller. */
    long call(String function, long... arguments) {
        return invoke(function, arguments).value();
    }

    /** Calls a function that returns null and sets errno when it fails. */
    long create(String function, long... arguments) throws IOException {
        Result result = invoke(function, arguments);
        if (result.value() == 0) {
            throw failure(function, result.errno());
        }
        return result.value();
    }

    /** Calls a function that returns 0 or an error number. */
    void check(String function, long... arguments) throws IOException {
        int error = (int) call(function, arguments);
        if (error != 0) {
            throw failure(function, error);
        }
    }

    IOException failure(String function, int errno) {
        String message = function + ": " + text("strerror", Math.abs(errno));
        // Queues are locked in memory too, so any call may run into the limit. One of 0 gives EPERM.
        boolean limited = errno == ENOMEM || (errno == EPERM && function.matches("ibv_(reg|create)_.*"));
        return new IOException(limited ? message + "; raise the locked-memory limit (ulimit -l)" : message);
    }

    /** Calls a function that returns a C string. */
    String text(String function, long argument) {
        return MemorySegment.ofAddress(call(function, argument))
                .reinterpret(Integer.MAX_VALUE)
                .getString(0);
    }

    /** Calls one of the provider's functions that {@code verbs.h} reaches through {@code ibv_context.ops}. */
    static int callProvider(MemorySegment function, long first, long second, long third) {
        try {
            return (int) DATA_PATH.invokeExact(function, first, second, third);
        } catch (Throwable e) {
            throw new AssertionError("A downcall throws nothing", e);
        }
    }

    Result invoke(String function, long... arguments) {
        MemorySegment address = symbols.findOrThrow(function);
        long[] a = Arrays.copyOf(arguments, ARGUMENTS);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment errno = arena.allocate(Linker.Option.captureStateLayout());
            long value = (long) SET_UP.invokeExact(address, errno, a[0], a[1], a[2], a[3], a[4]);
            return new Result(value, errno.get(JAVA_INT, 0));
        } catch (Throwable e) {
            throw new AssertionError("A downcall throws nothing", e);
        }
    }
}
