package dev.tutti.runtime.bootstrap.names;

import dev.tutti.runtime.bootstrap.names.NameMessage.Action;
import dev.tutti.runtime.membership.FailureDetector;
import java.net.ProtocolException;

/** Answers the {@link NameClient}s of one coordinator's ranks, under its lock. A rank's names go when the rank does. */
public final class NameServer {
    private record Publisher(NameServer server, int rank) {}

    private final NameTable table;
    private final FailureDetector detector;
    private final FailureDetector.Network network;

    public NameServer(NameTable table, FailureDetector detector, FailureDetector.Network network) {
        this.table = table;
        this.detector = detector;
        this.network = network;
        detector.onDeparture(rank -> table.unpublishAll(new Publisher(this, rank)));
    }

    public void receive(int rank, NameMessage request) throws ProtocolException {
        // After a takeover the table is whole only once all ranks have come. Until then the asker asks again.
        if (!detector.isPresent(rank) || (request.action() != Action.RESTORE && !detector.hasCaughtUp())) {
            return;
        }
        Publisher publisher = new Publisher(this, rank);
        String service = request.service();
        Action action = request.action();
        switch (action) {
            case PUBLISH -> action = table.publish(publisher, service, request.port()) ? action : Action.TAKEN;
            case LOOKUP -> {}
            case UNPUBLISH -> table.unpublish(publisher, service);
            case RESTORE -> {
                var _ = table.publish(publisher, service, request.port());
                return;
            }
            case TAKEN -> throw new ProtocolException("an answer about a name, in place of a request");
        }
        network.send(rank, new NameMessage(action, request.id(), service, table.lookup(service)).encode(rank));
    }
}
