package dev.tutti.runtime.bootstrap.names;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.BadArgumentException;
import dev.tutti.TuttiException;
import dev.tutti.runtime.bootstrap.names.NameMessage.Action;
import dev.tutti.runtime.membership.ControlMessage;
import dev.tutti.runtime.progress.WaitTimeout;
import java.net.ProtocolException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Publishes and looks up names at a rank's coordinator. Its monitor lock lets one request through at a time. */
public final class NameClient {
    private static final int LONGEST = 4096;

    /** A request is lost if its coordinator is, so it is sent again this often. */
    private static final long RESEND_MILLIS = 250;

    private final int rank;
    private final Consumer<ControlMessage> coordinator;
    private final BooleanSupplier finished;
    private final Map<String, String> published = new ConcurrentHashMap<>();
    private final BlockingQueue<NameMessage> answers = new LinkedBlockingQueue<>();

    /** The id of the request that has yet to be answered, or 0. */
    private final AtomicLong awaited = new AtomicLong();

    private long requests;

    /** {@code finished} tells whether the rank is out of the job. */
    public NameClient(int rank, Consumer<ControlMessage> coordinator, BooleanSupplier finished) {
        this.rank = rank;
        this.coordinator = coordinator;
        this.finished = finished;
    }

    public synchronized void publish(String service, String port, WaitTimeout timeout) {
        check("service", service);
        check("port", port);
        if (published.containsKey(service)) {
            throw taken(service, "this rank");
        }
        try {
            if (ask(Action.PUBLISH, service, port, timeout).action() == Action.TAKEN) {
                throw taken(service, "another rank");
            }
        } catch (TuttiException e) {
            // A copy of the request may yet succeed.
            published.remove(service);
            coordinator.accept(new NameMessage(Action.UNPUBLISH, ++requests, service, "").encode(rank));
            throw e;
        }
    }

    public synchronized Optional<String> lookup(String service, WaitTimeout timeout) {
        check("service", service);
        return Optional.of(ask(Action.LOOKUP, service, "", timeout).port()).filter(port -> !port.isEmpty());
    }

    public synchronized void unpublish(String service, WaitTimeout timeout) {
        check("service", service);
        if (published.remove(service) == null) {
            throw new BadArgumentException(
                    "service", "\"" + service + "\" is not a name that this rank has published.");
        }
        var _ = ask(Action.UNPUBLISH, service, "", timeout);
    }

    /** Takes an answer. A name is noted here and not by the asking thread, so that no new coordinator can miss it. */
    public void answered(ControlMessage message) throws ProtocolException {
        NameMessage answer = NameMessage.decode(message);
        if (answer.id() == awaited.getAndUpdate(id -> id == answer.id() ? 0 : id)) {
            if (answer.action() == Action.PUBLISH) {
                published.put(answer.service(), answer.port());
            }
            answers.add(answer);
        }
    }

    /** Tells a coordinator that takes over of this rank's names. */
    public void restore() {
        published.forEach(
                (service, port) -> coordinator.accept(new NameMessage(Action.RESTORE, 0, service, port).encode(rank)));
    }

    private NameMessage ask(Action action, String service, String port, WaitTimeout timeout) {
        NameMessage request = new NameMessage(action, ++requests, service, port);
        WaitTimeout.Wait wait = timeout.begin(() -> "the coordinator to answer about the name \"" + service + "\"");
        awaited.set(request.id());
        try {
            while (true) {
                if (finished.getAsBoolean()) {
                    throw new TuttiException("This rank is out of its job, and has no more use of its names.");
                }
                coordinator.accept(request.encode(rank));
                NameMessage answer = poll();
                if (answer != null && answer.id() == request.id()) {
                    return answer;
                }
                wait.check();
            }
        } finally {
            awaited.set(0);
        }
    }

    private @Nullable NameMessage poll() {
        try {
            return answers.poll(RESEND_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return null;
        }
    }

    private static void check(String argument, @Nullable String text) {
        if (text == null
                || text.isEmpty()
                || text.length() > LONGEST
                || !UTF_8.newEncoder().canEncode(text)) {
            throw new BadArgumentException(argument, "must be text of 1 to " + LONGEST + " characters.");
        }
    }

    private static BadArgumentException taken(String service, String publisher) {
        return new BadArgumentException(
                "service",
                "\"" + service + "\" has been published by " + publisher + ", which must unpublish it first.");
    }
}
