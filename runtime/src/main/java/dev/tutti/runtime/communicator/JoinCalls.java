package dev.tutti.runtime.communicator;

import dev.tutti.Application;
import dev.tutti.Communicator;
import dev.tutti.Intercommunicator;
import dev.tutti.Port;
import dev.tutti.runtime.creation.LeaderExchange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The calls that join a communicator's ranks to processes outside their domain. The caller holds no lock. */
public interface JoinCalls {
    Communicator grow(Communicator members, int ranks);

    Communicator admit(Communicator members);

    Intercommunicator spawn(Communicator members, List<Application> applications, int root);

    Intercommunicator accept(Communicator members, @Nullable Port port, int root);

    Intercommunicator connect(Communicator members, @Nullable String port, int root);

    /** Makes the intercommunicator of two groups whose leaders have found that they are in different domains. */
    Intercommunicator bridge(Communicator members, LeaderExchange leaders);
}
