package mpi;

import dev.tutti.BadArgumentException;
import dev.tutti.Communicator;
import dev.tutti.Intercommunicator;
import dev.tutti.Job;
import dev.tutti.Port;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * This process's ports, which MPI knows only by their names, and the names that it has published. As under Open MPI, it
 * is no error to close or withdraw what is not there, or to publish again what is.
 */
final class OpenPorts {
    private final Job job;
    private final Map<String, Port> byName = new ConcurrentHashMap<>();
    private final Set<String> published = ConcurrentHashMap.newKeySet();

    OpenPorts(Job job) {
        this.job = job;
    }

    static Intercommunicator connect(Communicator clients, @Nullable String port, int root) {
        return RootedJoin.run(clients, root, () -> name(port), "", name -> clients.connect(name, root), MPI.ERR_PORT);
    }

    String open() {
        Port port = job.openPort();
        byName.put(port.name(), port);
        return port.name();
    }

    void close(@Nullable String port) {
        Port open = byName.remove(name(port));
        if (open != null) {
            open.close();
        }
    }

    Intercommunicator accept(Communicator servers, @Nullable String port, int root) {
        return RootedJoin.run(
                servers,
                root,
                () -> Optional.of(find(port)),
                Optional.<Port>empty(),
                open -> servers.accept(open.orElse(null), root),
                MPI.ERR_PORT);
    }

    void publish(@Nullable String service, @Nullable String port) {
        String key = service(service);
        try {
            job.publishName(key, name(port));
            published.add(key);
        } catch (BadArgumentException e) {
            if (!job.lookupName(key).equals(Optional.of(name(port)))) {
                throw new ErrorClassException(MPI.ERR_SERVICE, String.valueOf(e.getMessage()), e);
            }
        }
    }

    String lookup(@Nullable String service) {
        return job.lookupName(service(service))
                .orElseThrow(() -> new ErrorClassException(
                        MPI.ERR_NAME, "No rank of this job has published the name \"" + service + "\"."));
    }

    void unpublish(@Nullable String service) {
        String key = service(service);
        if (published.remove(key)) {
            job.unpublishName(key);
        }
    }

    private Port find(@Nullable String port) {
        Port open = byName.get(name(port));
        if (open == null) {
            throw new ErrorClassException(
                    MPI.ERR_PORT, "The root has not opened the port \"" + name(port) + "\", or has closed it.");
        }
        return open;
    }

    /** Programs send a port's name in an array of {@link MPI#MAX_PORT_NAME}, and may leave its padding on. */
    private static String name(@Nullable String port) {
        return MpiArguments.notNull(port, MPI.ERR_ARG, "The port's name").trim();
    }

    private static String service(@Nullable String service) {
        return MpiArguments.notNull(service, MPI.ERR_ARG, "The service's name");
    }
}
