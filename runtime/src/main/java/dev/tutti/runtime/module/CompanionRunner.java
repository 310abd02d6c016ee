package dev.tutti.runtime.module;

import dev.tutti.ConfigurationException;
import dev.tutti.coll.Companion;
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

/** The companions of a rank's components. Its methods are called with the engine's lock held. */
public final class CompanionRunner implements Awaited {
    /** Longer than the sleep after which a rank looks for stray messages, which a tick cuts short. */
    private static final long TICK_MILLIS = 250;

    private static final Duration HURRIED = Duration.ofMillis(500);
    private static final Duration UNHURRIED = Duration.ofDays(365);

    private record Resident(Companion companion, CompanionMail mailbox) {}

    private final ProgressEngine engine;
    private final MessageLayer messages;
    private final Map<String, Resident> residents = new LinkedHashMap<>();
    private @Nullable Thread ticker;
    private volatile boolean closed;
    private boolean leaving;
    private boolean aborted;

    public CompanionRunner(ProgressEngine engine, MessageLayer messages) {
        this.engine = engine;
        this.messages = messages;
    }

    Companion of(String component, CommunicatorState asking, Function<Companion.Mail, ? extends Companion> factory) {
        Resident known = residents.get(component);
        if (known != null) {
            return known.companion();
        }
        if (!asking.members().isWorld()) {
            throw new ConfigurationException(
                    "The component " + component + " cannot be switched on for one communicator. Set it for the job.");
        }
        CompanionMail mailbox = new CompanionMail(engine, messages.openContext(), asking.members().size());
        Companion companion = factory.apply(mailbox);
        residents.put(component, new Resident(companion, mailbox));
        mailbox.open(news -> tell(companion, news), asking.allgather());
        if (ticker == null) {
            ticker = Thread.ofPlatform()
                    .daemon()
                    .name("tutti-companions-" + asking.members().rank())
                    .start(this::keepTime);
        }
        return companion;
    }

    /** Sends their last words, before the rank falls silent. */
    public void abort() {
        aborted = true;
        leave();
    }

    public void close(boolean hurried) {
        leave();
        boolean patient = !hurried && !aborted;
        if (patient) {
            engine.awaitUninterruptibly(new Unhurried(), UNHURRIED);
        }
        if (!patient || aborted) {
            engine.awaitUninterruptibly(this, HURRIED);
        }
        tellAll(Companion::close);
        closed = true;
        if (ticker != null) {
            ticker.interrupt();
            Threads.join(ticker);
        }
    }

    @Override
    public boolean ready() {
        return residents.values().stream()
                .allMatch(resident -> resident.companion().mayLeave());
    }

    @Override
    public String describe() {
        return "the components " + residents.keySet() + " to finish";
    }

    private void leave() {
        if (!leaving) {
            leaving = true;
            tellAll(Companion::leaving);
            residents.values().forEach(resident -> resident.mailbox().flush());
        }
    }

    private void keepTime() {
        Runnable tick = () -> tellAll(Companion::tick);
        while (!closed) {
            Threads.pause(TICK_MILLIS);
            try {
                engine.post(tick);
            } catch (OutOfMemoryError _) {
                // The program has filled the heap, and may recover.
            }
        }
    }

    private void tellAll(Consumer<Companion> news) {
        residents.values().forEach(resident -> tell(resident.companion(), news));
    }

    // The thread is making progress for some call, which has nothing to do with the failure.
    private void tell(Companion companion, Consumer<Companion> news) {
        try {
            if (!closed) {
                news.accept(companion);
            }
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(CompanionRunner.class).warn("A component's companion failed.", e);
        }
    }

    /** The wait for all of them, which an abort ends too. */
    private final class Unhurried implements Awaited {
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
