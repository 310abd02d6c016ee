package dev.tutti.runtime.job;

import com.typesafe.config.Config;
import dev.tutti.BadArgumentException;
import dev.tutti.Bootstrap;
import dev.tutti.ConfigurationException;
import dev.tutti.Job;
import dev.tutti.Rendezvous;
import dev.tutti.Tutti;
import dev.tutti.TuttiException;
import dev.tutti.mca.Component;
import dev.tutti.mca.McaException;
import dev.tutti.mca.config.Configuration;
import dev.tutti.mca.config.Mca;
import dev.tutti.runtime.bootstrap.BootstrapClient;
import dev.tutti.runtime.bootstrap.Environment;
import dev.tutti.runtime.bootstrap.JoinSettings;
import dev.tutti.runtime.bootstrap.ThreadBootstrap;
import dev.tutti.runtime.bootstrap.discovery.ExchangeLocator;
import dev.tutti.runtime.bootstrap.discovery.JobLocator;
import dev.tutti.runtime.bootstrap.discovery.Launchers;
import dev.tutti.runtime.config.Frameworks;
import dev.tutti.runtime.config.JobParameters;
import dev.tutti.runtime.membership.HeartbeatTimeouts;
import dev.tutti.runtime.progress.WaitTimeout;
import dev.tutti.transport.network.PortRange;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gathers a job's configuration, and starts it. */
public final class JobBuilder implements Tutti.Builder {
    private final Environment environment = new Environment(System.getenv());
    private final List<Consumer<Mca.Builder>> steps = new CopyOnWriteArrayList<>();

    /** A {@link Rendezvous}, a {@link Bootstrap} or a {@link Newcomer}, whichever was given last. */
    private volatile @Nullable Object place;

    @Override
    public Tutti.Builder set(String name, String value) {
        steps.add(mca -> mca.set(name, value, "Tutti.builder().set"));
        return this;
    }

    @Override
    public Tutti.Builder config(Config config) {
        steps.add(mca -> mca.config(config));
        return this;
    }

    @Override
    public Tutti.Builder component(Component component) {
        steps.add(mca -> mca.component(component));
        return this;
    }

    @Override
    public Tutti.Builder rendezvous(Rendezvous rendezvous) {
        place = rendezvous;
        return this;
    }

    @Override
    public Tutti.Builder bootstrap(Bootstrap bootstrap) {
        place = bootstrap;
        return this;
    }

    @Override
    public Tutti.Builder newcomer(String address, String secret) {
        place = new Newcomer(address, secret, false);
        return this;
    }

    @Override
    public Job join() {
        Object given = place;
        if (given == null ? environment.isNewcomer() : !(given instanceof Rendezvous || given instanceof Bootstrap)) {
            return joinAs(given == null ? Newcomer.of(environment) : (Newcomer) given);
        }
        Optional<JobLocator> locator = locate(given);
        int hostCores = environment.hostCores();
        Mca mca;
        try {
            mca = open();
        } catch (ConfigurationException e) {
            locator.ifPresent(found -> reportFailedStart(found, e));
            throw e;
        }
        try {
            BootstrapClient bootstrap = locator.isEmpty()
                    ? new ThreadBootstrap(1, environment.get(Environment.SECRET)).client(0)
                    : connect(locator.get(), mca.configuration());
            RankJob job = new RankJob(bootstrap, mca.configuration(), hostCores, 1, mca::close);
            if (locator.isPresent()) {
                job.foundAt(locator.get().address(), locator.get().launched());
            } else if (given == null && !environment.get(Environment.SECRET).isEmpty()) {
                // The only rank of an srun or mpirun needs no rendezvous, until it admits others there.
                job.foundAt(environment.get(Environment.ADDRESS), false);
            }
            Optional<String> invitedInto =
                    locator.isEmpty() ? Optional.empty() : locator.get().runningJobsSecret();
            return invitedInto.isEmpty() ? job.join() : job.joinLate(invitedInto.get());
        } catch (RuntimeException e) {
            mca.close();
            throw MissingComponents.withPlugins(e, mca.configuration());
        }
    }

    @Override
    public <T extends @Nullable Object> List<T> run(int ranks, Tutti.RankFunction<T> program) {
        if (ranks < 1 || ranks > Rendezvous.MAX_SIZE) {
            throw new BadArgumentException("ranks", ranks + " is not from 1 to " + Rendezvous.MAX_SIZE + ".");
        }
        try (Mca mca = open()) {
            return new ThreadJob<T>(ranks, mca.configuration(), environment, program).run();
        }
    }

    private Job joinAs(Newcomer newcomer) {
        int hostCores = environment.hostCores();
        Mca mca = open();
        try {
            Configuration configuration = mca.configuration();
            return newcomer.join(
                    configuration, bootstrap -> new RankJob(bootstrap, configuration, hostCores, 1, mca::close));
        } catch (RuntimeException e) {
            mca.close();
            throw MissingComponents.withPlugins(e, mca.configuration());
        }
    }

    /** Returns nothing for a world of one. */
    private Optional<JobLocator> locate(@Nullable Object given) {
        if (given instanceof Rendezvous rendezvous) {
            return Optional.of(new JobLocator.KnownAddress(rendezvous, false));
        } else if (given instanceof Bootstrap bootstrap) {
            return bootstrap.size() == 1 ? Optional.empty() : Optional.of(ExchangeLocator.of(bootstrap));
        }
        return Launchers.locate(environment);
    }

    private static BootstrapClient connect(JobLocator locator, Configuration configuration) {
        return locator.join(RankSettings.forJoin(locator.rank(), configuration));
    }

    private Mca open() {
        try {
            Mca.Builder mca = Frameworks.builder();
            for (Consumer<Mca.Builder> step : steps) {
                step.accept(mca);
            }
            return mca.open();
        } catch (McaException e) {
            throw new ConfigurationException(e.getMessage() + MissingComponents.advice(), e.getCause());
        }
    }

    /** Tells the other ranks why this one will not join, or they would wait for it. */
    private static void reportFailedStart(JobLocator locator, TuttiException cause) {
        try {
            HeartbeatTimeouts heartbeats = new HeartbeatTimeouts(
                    JobParameters.SILENCE_LIMIT.defaultValue().toMillis());
            WaitTimeout limit = new WaitTimeout(locator.rank(), locator.failureReportLimit(), Duration.ofDays(1));
            locator.connect(new JoinSettings(limit, heartbeats, PortRange.ANY, true))
                    .fail("could not join: " + cause.getMessage());
        } catch (TuttiException e) {
            cause.addSuppressed(e);
        }
    }
}
