package mpi;

import dev.tutti.BadArgumentException;
import dev.tutti.Communicator;
import dev.tutti.Intercommunicator;
import dev.tutti.TuttiException;
import java.util.function.Function;
import java.util.function.Supplier;

/** What spawn, accept and connect share: only the root's arguments count, and bad ones fail the call on all ranks. */
final class RootedJoin {
    private RootedJoin() {}

    /**
     * @param argument reads the root's arguments
     * @param refused what the other ranks pass, and a root whose arguments are bad, so that Tutti fails the call on all
     * @param errorClass that of any other failure
     */
    static <T> Intercommunicator run(
            Communicator ranks,
            int root,
            Supplier<T> argument,
            T refused,
            Function<T, Intercommunicator> call,
            int errorClass) {
        if (root < 0 || root >= ranks.size()) {
            throw new ErrorClassException(
                    MPI.ERR_ARG, "The root " + root + " is not from 0 to " + (ranks.size() - 1) + ".");
        }
        T given = refused;
        TuttiException own = null;
        try {
            given = ranks.rank() == root ? argument.get() : refused;
        } catch (ErrorClassException | BadArgumentException e) {
            own = e;
        }
        try {
            return call.apply(given);
        } catch (TuttiException e) {
            throw own != null ? own : new ErrorClassException(errorClass, String.valueOf(e.getMessage()), e);
        }
    }
}
