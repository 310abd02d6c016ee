package dev.tutti.system.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Tutti;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;

/**
 * A program that is sent signals. Only rank 1 handles SIGUSR1 and SIGUSR2. At the end all ranks write the file
 * {@code checkpoint} together in their hooks; then rank 1's main method throws, and its hook takes longer than a failed
 * rank's may.
 */
public final class Checkpointing {
    private Checkpointing() {}

    /** With an argument, rank 1's hook never ends. */
    public static void main(String[] arguments) throws Exception {
        Communicator world = Tutti.join().world();
        CountDownLatch saved = new CountDownLatch(1);
        Thread main = Thread.currentThread();
        if (world.rank() == 1) {
            handle("USR1");
            handle("USR2");
        }
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            world.writeOrdered(Path.of("checkpoint"), Data.of(("part" + world.rank()).getBytes(UTF_8)));
            try {
                if (world.rank() == 1) {
                    saved.countDown();
                    main.join();
                    Thread.sleep(arguments.length > 0 ? Long.MAX_VALUE : 1200);
                }
                System.out.println("saved " + world.rank());
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }));
        world.barrier();
        System.out.println("ready");
        saved.await();
        throw new IllegalStateException("thrown in the grace");
    }

    /** By reflection, since javac warns of each use of these classes. */
    private static void handle(String name) throws ReflectiveOperationException {
        Class<?> signal = Class.forName("sun.misc.Signal");
        Class<?> handler = Class.forName("sun.misc.SignalHandler");
        Object printer = MethodHandleProxies.asInterfaceInstance(
                handler,
                MethodHandles.lookup()
                        .findStatic(IO.class, "println", MethodType.methodType(void.class, Object.class)));
        signal.getMethod("handle", signal, handler)
                .invoke(null, signal.getConstructor(String.class).newInstance(name), printer);
    }
}
