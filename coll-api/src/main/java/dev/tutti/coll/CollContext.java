package dev.tutti.coll;

import dev.tutti.Collective;
import dev.tutti.Communicator;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** What a module works with, for as long as its communicator lives. */
public interface CollContext extends CollQuery {
    /** Returns the modules of lower priority, as one that gives each call to the highest that provides it. */
    CollModule below();

    /**
     * Opens a private channel for one task, from {@link CollModule#prepare}. A module's n-th channel talks to its n-th
     * channel on the other ranks, and to nothing else.
     */
    Channel open(Collective call);

    /**
     * Makes a task of plain blocking code, from {@link CollModule#prepare}. The body runs on the calling thread for a
     * blocking call, and on a virtual thread otherwise; while it waits in its channel, other tasks go on.
     */
    Task blocking(Collective call, Consumer<BlockingChannel> body);

    /**
     * Splits the communicator, as {@link Communicator#split(int, int)} does, into ones whose stacks leave this component
     * out. All ranks call it, from the offer's factory. The result is closed with the module.
     */
    Communicator subgroup(int color, int key);

    /**
     * Returns a module that runs each call as the schedule of the algorithm chosen for its shape, on a channel of this
     * context. Schedules are cached, so the choice must rest on the shape alone, and be the same on all ranks. For
     * other options or another channel, make a {@code dev.tutti.base.execution.ScheduledModule}.
     */
    CollModule scheduled(Function<Shape, Algorithm> choice);

    /** Returns the form of the call that is being prepared. */
    Form form();

    /**
     * Prepares a call {@link #below} after this module's own {@code prepare} has returned, in the form that it had then.
     * The modules below must still get all calls in the order that they came.
     */
    Task prepareBelowLater(Collective call, Form form);

    /** Returns a service of the transport that connects all pairs of ranks, for a module that bypasses channels. */
    <T> Optional<T> service(Class<T> type);

    /** Returns the runtime's services for a task that polls memory instead of using a channel. */
    Watch watch();

    /** Returns a name for the communicator that is the same on all of its ranks, and that no other of theirs has. */
    String communicatorName();

    /**
     * Has a listener told, whenever a call is prepared below, of the component that takes it in the end and of its
     * task's {@link Task#algorithm}. It is told again if that task hands a blocking call further down.
     */
    void onChoice(BiConsumer<String, String> listener);

    /** Registers an observer of the buffers of the communicator's non-blocking and persistent calls. */
    void guardSends(SendGuard guard);

    /** Registers an observer of the communicator's point-to-point calls. */
    void observeMessages(MessageObserver observer);

    /**
     * Has a new task run before each exchange by which all ranks make a communicator or a window from this one. It takes
     * its turn among the collectives, which the stack otherwise does not see; if it throws, the making fails.
     */
    void beforeCreation(Supplier<Task> tasks);

    /**
     * Returns this component's companion on this rank. All ranks make theirs from the offer's factory for the world,
     * where the function may communicate, though not yet by mail. Other communicators find that one.
     *
     * @throws dev.tutti.ConfigurationException if the component made none for the world
     */
    <T extends Companion> T companion(Class<T> type, Function<Companion.Mail, T> factory);
}
