package dev.tutti.runtime.module;

import dev.tutti.ConfigurationException;
import dev.tutti.coll.Companion;
import dev.tutti.mca.config.InstalledComponent;
import dev.tutti.mca.context.ContextLoader;
import dev.tutti.runtime.messaging.MessageLayer;
import dev.tutti.runtime.progress.Awaited;
import dev.tutti.runtime.progress.ProgressEngine;
import dev.tutti.runtime.progress.Threads;
import dev.tutti.runtime.registry.CommunicatorState;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Runs a rank's {@link Companion}s, of which a component may have one for the whole job: it delivers their messages and
 * timer ticks. Its methods are called with the engine's lock held.
 */
public final class CompanionRunner implements Awaited {
    /**
     * A tick ends a sleep, so ticks must be far enough apart for the check for stray messages, which follows a long
     * sleep.
     */
    private static final long TICK_MILLIS = 250;

    private static final Duration SHORT_LIMIT = Duration.ofMillis(500);
    private static final Duration NO_LIMIT = Duration.ofDays(365);

    private record Entry(InstalledComponent component, Companion companion, CompanionMail mail) {}

    private final ProgressEngine engine;
    private final MessageLayer messages;
    private final Map<String, Entry> entries = new LinkedHashMap<>();
    private @Nullable Thread ticker;
    private volatile boolean closed;
    private boolean leaving;
    private boolean aborted;

    public CompanionRunner(ProgressEngine engine, MessageLayer messages) {
        this.engine = engine;
        this.messages = messages;
    }

    Companion of(
            InstalledComponent component,
            CommunicatorState asking,
            Function<Companion.Mail, ? extends Companion> factory) {
        Entry known = entries.get(component.name());
        if (known != null) {
            return known.companion();
        }
        if (!asking.members().isWorld()) {
            throw new ConfigurationException("The component " + component.name()
                    + " cannot be switched on for one communicator. Set it for the job.");
        }
        CompanionMail mail = new CompanionMail(
                engine, messages.openContext(), asking.members().size());
        Companion companion = factory.apply(mail);
        Entry entry = new Entry(component, companion, mail);
        entries.put(component.name(), entry);
        mail.open(action -> call(entry, action), asking.allgather());
        if (ticker == null) {
            ticker = Thread.ofPlatform()
                    .daemon()
                    .name("tutti-companions-" + asking.members().rank())
                    .start(this::tickLoop);
        }
        return companion;
    }

    /** Lets the companions send their final messages, before an aborted rank stops sending. */
    public void abort() {
        aborted = true;
        announceLeaving();
    }

    public void close(boolean hurried) {
        announceLeaving();
        boolean unlimited = !hurried && !aborted;
        if (unlimited) {
            engine.awaitUninterruptibly(new UntilDoneOrAborted(), NO_LIMIT);
        }
        if (!unlimited || aborted) {
            engine.awaitUninterruptibly(this, SHORT_LIMIT);
        }
        callAll(Companion::close);
        closed = true;
        if (ticker != null) {
            ticker.interrupt();
            Threads.join(ticker);
        }
    }

    @Override
    public boolean ready() {
        return entries.values().stream().allMatch(this::mayLeave);
    }

    @Override
    public String describe() {
        return "the components " + entries.keySet() + " to finish";
    }

    private void announceLeaving() {
        if (!leaving) {
            leaving = true;
            callAll(Companion::leaving);
            entries.values().forEach(entry -> entry.mail().flush());
        }
    }

    private void tickLoop() {
        Runnable tick = () -> callAll(Companion::tick);
        while (!closed) {
            Threads.pause(TICK_MILLIS);
            try {
                engine.post(tick);
            } catch (OutOfMemoryError _) {
                // The program has filled the heap, and may recover.
            }
        }
    }

    private void callAll(Consumer<Companion> action) {
        entries.values().forEach(entry -> call(entry, action));
    }

    // The failure is only logged, since this thread is making progress for an unrelated call.
    private void call(Entry entry, Consumer<Companion> action) {
        try (ContextLoader _ = ContextLoader.forCodeOf(entry.companion())) {
            if (!closed) {
                action.accept(entry.companion());
            }
        } catch (RuntimeException | LinkageError e) {
            LoggerFactory.getLogger(CompanionRunner.class).warn("The companion of {} failed.", entry.component(), e);
        }
    }

    /** A companion that fails here does not hold the rank back. */
    private boolean mayLeave(Entry entry) {
        boolean[] answer = {true};
        call(entry, companion -> answer[0] = companion.mayLeave());
        return answer[0];
    }

    /** The wait for all companions to finish, which an abort ends too. */
    private final class UntilDoneOrAborted implements Awaited {
        @Override
        public boolean ready() {
            return aborted || CompanionRunner.this.ready();
        }

        @Override
        public String describe() {
            return CompanionRunner.this.describe();
        }
    }
}
