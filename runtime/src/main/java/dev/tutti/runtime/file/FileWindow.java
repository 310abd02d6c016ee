package dev.tutti.runtime.file;

import dev.tutti.Communicator;
import dev.tutti.Op;
import dev.tutti.TuttiException;
import dev.tutti.Window;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/**
 * A file's shared pointer and the lock of its atomic mode, as a window of one word at rank 0. The file system's locks
 * will not do: they belong to a process, whose threads may be several ranks, and many cluster file systems have none.
 */
final class FileWindow {
    /** What is done under the lock. */
    interface Guarded<E extends Exception> {
        long run() throws E;
    }

    private static final int HOME = 0;

    private final Window window;
    private final Consumer<TuttiException> failFile;

    /** A rank can hold only one lock on a target, so its threads take turns. */
    private final ReentrantLock turn = new ReentrantLock();

    FileWindow(Communicator ranks, Consumer<TuttiException> failFile) {
        this.failFile = failFile;
        window = ranks.allocateWindow(ranks.rank() == HOME ? Long.BYTES : 0, Long.BYTES);
    }

    /** Sets the pointer to {@code pointer op operand}, and returns what it was. */
    long updatePointer(long operand, Op op) {
        return locked(false, () -> window.fetchAndOp(operand, HOME, 0, op));
    }

    <E extends Exception> long locked(boolean exclusive, Guarded<E> action) throws E {
        turn.lock();
        try {
            if (exclusive) {
                window.lock(HOME);
            } else {
                window.lockShared(HOME);
            }
            try {
                return action.run();
            } finally {
                window.unlock(HOME);
            }
        } catch (TuttiException e) {
            failFile.accept(e);
            throw e;
        } finally {
            turn.unlock();
        }
    }

    void close() {
        window.close();
    }
}
