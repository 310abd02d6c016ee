package dev.tutti.coll;

import dev.tutti.Status;

/**
 * Is told of the program's point-to-point calls on one communicator, except those with the null rank. It is called with the
 * rank's lock held, maybe while a transport delivers, and must not call Tutti. What it throws is logged.
 */
@FunctionalInterface
public interface MessageObserver {
    /** A kind of call, in any of its forms and modes. */
    enum Call {
        /** A send. */
        SEND,
        /** A receive. */
        RECV,
        /** A probe that waits. */
        PROBE
    }

    /** Is told of one call's end. */
    @FunctionalInterface
    interface EndListener {
        /** Takes the peer, tag and length of the message; or, if a receive or probe has met none, those of its start. */
        void ended(Status message, boolean failed);
    }

    /** Called as a call starts. A receive or probe has 0 bytes so far, and its peer and tag may be wildcards. */
    EndListener started(Call call, int peer, int tag, long bytes);
}
