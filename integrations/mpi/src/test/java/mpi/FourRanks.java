package mpi;

import dev.tutti.Job;
import dev.tutti.Rendezvous;
import dev.tutti.Tutti;
import dev.tutti.testing.Ports;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/**
 * Runs each test of a class on all ranks of one job. Package mpi has one job for each copy of its classes, so each rank
 * is a thread with a class loader of its own.
 */
final class FourRanks implements InvocationInterceptor, AfterAllCallback {
    static final int SIZE = 4;

    private final List<ClassLoader> loaders = new ArrayList<>();

    private interface Step {
        void run(int rank) throws Exception;
    }

    @Override
    public void interceptTestMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        invocation.skip();
        if (loaders.isEmpty()) {
            join();
        }
        try {
            onEachRank(rank ->
                    invoke(rank, call.getTargetClass(), call.getExecutable().getName()));
            onEachRank(rank -> invoke(rank, Ranked.class, "leavesNoMessageBehind"));
        } catch (Throwable failure) {
            // The ranks may be out of step, so the next test gets a new job.
            loaders.clear();
            throw failure;
        }
    }

    @Override
    public void afterAll(ExtensionContext context) throws Exception {
        if (!loaders.isEmpty()) {
            onEachRank(rank -> invoke(rank, Ranked.class, "leave"));
        }
    }

    private void join() throws Exception {
        String address = Ports.freeAddress();
        for (int rank = 0; rank < SIZE; rank++) {
            loaders.add(new OwnCopy());
        }
        onEachRank(rank -> {
            Method join = loaders.get(rank).loadClass(Ranked.class.getName()).getDeclaredMethod("join", Job.class);
            join.setAccessible(true);
            join.invoke(
                    null,
                    Tutti.builder()
                            .set("job_timeout", "60s")
                            .rendezvous(new Rendezvous(rank, SIZE, address, "secret"))
                            .join());
        });
    }

    private void invoke(int rank, Class<?> type, String name) throws ReflectiveOperationException {
        Class<?> copy = loaders.get(rank).loadClass(type.getName());
        Constructor<?> constructor = copy.getDeclaredConstructor();
        constructor.setAccessible(true);
        Method method = copy.getDeclaredMethod(name);
        method.setAccessible(true);
        method.invoke(constructor.newInstance());
    }

    /** Throws the first failure, and interrupts the ranks that wait for the one that failed. */
    private static void onEachRank(Step step) throws InterruptedException {
        ExecutorService threads = Executors.newFixedThreadPool(SIZE);
        try {
            CompletionService<Integer> ends = new ExecutorCompletionService<>(threads);
            for (int rank = 0; rank < SIZE; rank++) {
                int own = rank;
                var _ = ends.submit(() -> {
                    step.run(own);
                    return own;
                });
            }
            for (int rank = 0; rank < SIZE; rank++) {
                ends.take().get();
            }
        } catch (ExecutionException e) {
            throw new AssertionError(
                    e.getCause() instanceof InvocationTargetException thrown ? thrown.getCause() : e.getCause());
        } finally {
            threads.shutdownNow();
        }
    }

    private static final class OwnCopy extends ClassLoader {
        OwnCopy() {
            super(FourRanks.class.getClassLoader());
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith("mpi.")) {
                return super.loadClass(name, resolve);
            }
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            try (InputStream file = getParent().getResourceAsStream(name.replace('.', '/') + ".class")) {
                byte[] code = file.readAllBytes();
                return defineClass(name, code, 0, code.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }
}
