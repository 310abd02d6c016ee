package dev.tutti;

import java.util.List;

/**
 * The messages between a {@link TaskPool}'s master and a worker, on a communicator that only the pool uses.
 *
 * <pre>
 * tag      from    holds
 * WELCOME  master  the pool's number for a newcomer, else 0
 * READY    worker  nothing; a newcomer has reached that pool
 * TASK     master  a task
 * REPORT   worker  no lines, if a RESULT follows; or the class, summary and stack trace of what the task threw;
 *                  or one line that says why the worker stops by itself
 * RESULT   worker  a result
 * STOP     master  nothing; the pool is closed
 * </pre>
 */
final class PoolProtocol {
    static final int MASTER = 0;

    static final int WELCOME = 0;
    static final int READY = 1;
    static final int TASK = 2;
    static final int REPORT = 3;
    static final int RESULT = 4;
    static final int STOP = 5;

    static final Codec<List<String>> REPORTS = Codec.list(Codec.STRING);

    private PoolProtocol() {}
}
