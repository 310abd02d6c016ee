package dev.tutti.coll;

import dev.tutti.Collective;
import dev.tutti.Data;

/**
 * Watches memory that a program lends to non-blocking and persistent calls. Each method is called as a call starts, and
 * returns what to run when the program learns that the call has ended well. If that throws, so does the request.
 */
public interface SendGuard {
    /** Called as a point-to-point send starts, other than a buffered one. */
    Runnable starting(Data data, int destination, int tag);

    /** Called as a collective starts, after its arguments have been checked. */
    Runnable starting(Collective call);
}
