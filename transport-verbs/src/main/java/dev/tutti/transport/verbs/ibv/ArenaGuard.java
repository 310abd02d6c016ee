package dev.tutti.transport.verbs.ibv;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * Keeps other threads from freeing memory while the device writes to it. The JDK refuses to close an arena only while a
 * native call has one of its segments, so the work is done inside such a call, which comes straight back to Java.
 */
@SuppressWarnings("restricted")
public final class ArenaGuard {
    private final MethodHandle call;
    private @Nullable FutureTask<?> task;

    /** It can be used until that arena is closed. */
    public ArenaGuard(Arena lifetime) {
        try {
            Linker linker = Linker.nativeLinker();
            MethodHandle back = MethodHandles.lookup().bind(this, "runTask", MethodType.methodType(void.class));
            call = linker.downcallHandle(
                    linker.upcallStub(back, FunctionDescriptor.ofVoid(), lifetime),
                    FunctionDescriptor.ofVoid(ValueLayout.ADDRESS));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    /** Does the work while the memory cannot be freed, or returns false if it has been already. */
    public boolean whileOpen(MemorySegment memory, Runnable work) {
        // An exception that left the upcall would end the JVM, and a task keeps it instead.
        FutureTask<?> running = new FutureTask<>(work, null);
        task = running;
        try {
            call.invokeExact(memory);
        } catch (IllegalStateException _) {
            return false;
        } catch (Throwable e) {
            throw new AssertionError("A downcall throws nothing else", e);
        } finally {
            task = null;
        }
        return switch (running.state() == Future.State.FAILED ? running.exceptionNow() : null) {
            case null -> true;
            case Error e -> throw e;
            case Throwable e -> throw (RuntimeException) e;
        };
    }

    @SuppressWarnings("UnusedMethod") // The upcall's target.
    private void runTask() {
        Objects.requireNonNull(task).run();
    }
}
