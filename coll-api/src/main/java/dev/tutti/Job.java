package dev.tutti;

import java.util.Optional;

/** One rank's membership of a job. */
public interface Job extends AutoCloseable {
    /**
     * Returns the job's id: 16 hexadecimal digits that are the same on all of its ranks. It is drawn at random as the job
     * starts, and is no secret.
     */
    String id();

    /** Returns the communicator of the ranks that the job began with; or the one that this rank came into later. */
    Communicator world();

    /** Returns the communicator of this rank alone. */
    Communicator self();

    /** Returns whether this rank came into a running job, by {@link Communicator#grow} or {@link Communicator#admit}. */
    boolean isNewcomer();

    /** Returns the intercommunicator to the ranks that have {@linkplain Communicator#spawn spawned} this one, if any have. */
    Optional<Intercommunicator> parent();

    /** Listens for groups that {@linkplain Communicator#connect connect}, until the port or the job is closed. */
    Port openPort();

    /**
     * Lets the job's other ranks find a {@linkplain Port#name port's name} under the name of a service, until this rank
     * unpublishes it, closes its job or fails. Ranks that were grown or spawned share the job's names; admitted ones, and
     * those of another job, do not.
     *
     * @throws BadArgumentException if some rank holds that name already
     */
    void publishName(String service, String port);

    /** Returns the port's name that a rank has {@linkplain #publishName published}. It does not wait for one. */
    Optional<String> lookupName(String service);

    /** Withdraws a name that this rank has {@linkplain #publishName published}. */
    void unpublishName(String service);

    /**
     * Waits until the copies of all {@linkplain SendMode#BUFFERED buffered} sends have left, and throws if one could
     * not. {@link #close} gives them ten seconds.
     */
    void flush();

    /**
     * Asks all ranks what they are doing. Any thread may call this, also while another waits in a call. It takes a few
     * seconds at most, and names the ranks that did not answer.
     *
     * @throws TuttiException if this rank has closed its job
     */
    JobStatus status();

    /** Returns this rank's counters. Any thread may call this, also after {@link #close}; it never waits. */
    JobMetrics metrics();

    /**
     * Leaves the job as a failed rank: other ranks' calls that need this one throw {@link RankFailedException}, whose
     * message holds the reason. It frees what {@link #close} does. Ending the process is up to the caller.
     */
    void abort(String reason);

    /**
     * Leaves the job, and frees its communicators, threads, sockets and memory. What was sent still arrives; pending
     * calls throw, and so do other ranks' calls that need this one. A rank that serves the rendezvous goes on doing so,
     * in a daemon thread, until the others have left or its JVM exits. A second call does nothing. Once all ranks have
     * closed, they may {@linkplain Tutti#join join} again, as a new job.
     *
     * @throws TuttiException on the last rank to leave, if nothing has failed and yet the ranks did not all make the
     *     same collective calls. All is freed even so
     */
    @Override
    void close();
}
