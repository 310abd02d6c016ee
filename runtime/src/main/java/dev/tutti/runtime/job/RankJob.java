package dev.tutti.runtime.job;

import dev.tutti.Communicator;
import dev.tutti.Intercommunicator;
import dev.tutti.JobMetrics;
import dev.tutti.JobStatus;
import dev.tutti.Port;
import dev.tutti.TuttiException;
import dev.tutti.mca.config.Configuration;
import dev.tutti.runtime.bootstrap.BootstrapClient;
import dev.tutti.runtime.bootstrap.spawn.ProcessManager;
import dev.tutti.runtime.communicator.DomainOwner;
import dev.tutti.runtime.communicator.JoinCalls;
import dev.tutti.runtime.membership.RankNumbers;
import dev.tutti.runtime.metrics.RankMetrics;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One rank, from joining its job to leaving it. It is in its first {@link Domain} for all that time. */
final class RankJob implements DomainOwner {
    final Configuration configuration;
    final int hostCores;
    final int ranksInProcess;

    private final BootstrapClient bootstrap;
    private final Runnable afterClose;
    private final AtomicBoolean closed = new AtomicBoolean();

    // Set as the rank joins.
    private @Nullable Domain first;
    private @Nullable RankMetrics metrics;
    private @Nullable Communicator world;
    private @Nullable Intercommunicator parent;
    private @Nullable String newcomersSecret;
    private @Nullable ThreadStarter threadStarter;
    private String id = "";
    private String address = "";
    private boolean launched;
    private int number;
    private boolean newcomer;

    /** Null in a job that has never grown. Written under the lock of {@link #closed}: the program may lock the job. */
    private volatile @Nullable LaterDomains later;

    /** The same, in a rank that has never admitted or opened a port. */
    private volatile @Nullable Lobbies lobbies;

    RankJob(
            BootstrapClient bootstrap,
            Configuration configuration,
            int hostCores,
            int ranksInProcess,
            Runnable afterClose) {
        this.bootstrap = bootstrap;
        this.configuration = configuration;
        this.hostCores = hostCores;
        this.ranksInProcess = ranksInProcess;
        this.afterClose = afterClose;
    }

    /** Joins as one of the ranks that the job begins with. On a failure the others are told, and all is freed. */
    RankJob join() {
        Domain domain = Domain.join(this, bootstrap, RankNumbers.FIRST_DOMAIN);
        begin(domain, domain.id(), bootstrap.rank(), domain.world());
        return this;
    }

    /** As {@link #join}, for a process that has been invited into a running job with that secret. */
    RankJob joinLate(String jobSecret) {
        newcomersSecret = jobSecret;
        Joined joined = DomainJoin.asNewcomer(this, bootstrap);
        if (joined.result() instanceof Intercommunicator spawners) {
            parent = spawners;
        } else {
            newcomer = true;
        }
        Roster.Plan plan = joined.roster().plan();
        foundAt(address.isEmpty() ? plan.address() : address, plan.launched());
        Roster.Entry own = joined.roster().entries().get(bootstrap.rank());
        begin(joined.domain(), own.job(), own.number(), joined.newcomersWorld());
        return this;
    }

    /** Says which address this rank was given for its job, and whether that is a launcher's. */
    void foundAt(String jobAddress, boolean ofLauncher) {
        address = jobAddress;
        launched = ofLauncher;
    }

    /** Says what starts more ranks, where that is not the launcher. */
    RankJob startedBy(ThreadStarter starter) {
        threadStarter = starter;
        return this;
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public JobMetrics metrics() {
        return counters().read();
    }

    @Override
    public Communicator world() {
        return Objects.requireNonNull(world);
    }

    @Override
    public Communicator self() {
        return first().self();
    }

    @Override
    public boolean isNewcomer() {
        return newcomer;
    }

    @Override
    public Optional<Intercommunicator> parent() {
        return Optional.ofNullable(parent);
    }

    @Override
    public Port openPort() {
        return lobbies().openPort();
    }

    @Override
    public void publishName(String service, String port) {
        bootstrap.names().publish(service, port, RankSettings.waitTimeout(number, configuration));
    }

    @Override
    public Optional<String> lookupName(String service) {
        return bootstrap.names().lookup(service, RankSettings.waitTimeout(number, configuration));
    }

    @Override
    public void unpublishName(String service) {
        bootstrap.names().unpublish(service, RankSettings.waitTimeout(number, configuration));
    }

    @Override
    public JoinCalls joinCalls() {
        return new Growth(this);
    }

    @Override
    public void flush() {
        LaterDomains others = later;
        // A rank may go on in a later domain after its first has lost its quorum.
        first().flush(others == null || closed.get());
        if (others != null) {
            others.flush();
        }
    }

    @Override
    public JobStatus status() {
        LaterDomains others = later;
        Domain newest = others == null ? null : others.newest();
        return (newest == null ? first() : newest).status();
    }

    @Override
    public void abort(String reason) {
        end("aborted the job: " + reason);
    }

    @Override
    public void close() {
        end(null);
    }

    /** Fails every call, from now on, and leaves the job to be closed. */
    void failCalls(TuttiException cause) {
        first().aborted(cause);
        later().failCalls(cause);
    }

    int number() {
        return number;
    }

    /** Returns where newcomers look for the job; or "" if it was given no address, so that none can come. */
    String address() {
        return address;
    }

    boolean isClosed() {
        return closed.get();
    }

    boolean isLaunched() {
        return launched;
    }

    String secret() {
        return newcomersSecret != null ? newcomersSecret : bootstrap.secretText();
    }

    Optional<ProcessManager> processManager() {
        return threadStarter != null ? Optional.of(threadStarter) : bootstrap.processManager();
    }

    Domain first() {
        return Objects.requireNonNull(first);
    }

    RankMetrics counters() {
        return Objects.requireNonNull(metrics);
    }

    /** Returns this rank, and the job's others if they are threads. */
    List<RankJob> ranksOfProcess() {
        return threadStarter == null ? List.of(this) : threadStarter.ranks();
    }

    List<Domain> domainsBesides(Domain domain) {
        LaterDomains others = later;
        return others == null ? List.of() : others.besides(domain);
    }

    LaterDomains later() {
        synchronized (closed) {
            LaterDomains domains = later;
            if (domains == null) {
                domains = new LaterDomains(this, closed.get());
                later = domains;
            }
            return domains;
        }
    }

    Lobbies lobbies() {
        Lobbies made = lobbies;
        if (made == null) {
            synchronized (closed) {
                made = lobbies;
                if (made == null) {
                    made = new Lobbies(this, closed.get());
                    lobbies = made;
                }
            }
        }
        return made;
    }

    private void begin(Domain domain, String jobId, int ownNumber, Communicator ranks) {
        first = domain;
        id = jobId;
        number = ownNumber;
        world = ranks;
        metrics = new RankMetrics(jobId, ownNumber, domain.traffic());
        domain.beginWatch(metrics);
    }

    /** Leaves in good order, or else as a failed rank; {@code failure} continues the sentence "Rank 3 ...". */
    private void end(@Nullable String failure) {
        LaterDomains others;
        synchronized (closed) {
            if (closed.getAndSet(true)) {
                return;
            }
            others = later;
        }
        try {
            Lobbies open = lobbies;
            if (open != null) {
                open.close(failure == null);
            }
            if (others == null) {
                first().end(failure);
            } else {
                others.endWithFirst(failure);
            }
        } finally {
            afterClose.run();
        }
    }
}
