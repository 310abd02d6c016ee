package dev.tutti.runtime.job;

import dev.tutti.BadArgumentException;
import dev.tutti.ConfigurationException;
import dev.tutti.RankFailedException;
import dev.tutti.TuttiException;
import dev.tutti.mca.config.Configuration;
import dev.tutti.runtime.bootstrap.BootstrapClient;
import dev.tutti.runtime.bootstrap.Environment;
import dev.tutti.runtime.bootstrap.JoinSettings;
import dev.tutti.runtime.bootstrap.ProcessBootstrap;
import dev.tutti.runtime.bootstrap.lobby.LobbyGuest;
import dev.tutti.runtime.bootstrap.lobby.Ticket;
import dev.tutti.runtime.progress.WaitTimeout;
import java.util.function.Function;
import org.slf4j.LoggerFactory;

/** A process that no launcher of ours has started, and that waits at a job's address until the job admits it. */
final class Newcomer {
    /**
     * It waits again after a join that another process has failed, but not for ever: the cause may last, and each try
     * fails a call of the job.
     */
    private static final int MOST_JOINS = 3;

    private final String address;
    private final String secret;
    private final boolean launched;

    /** If the job is {@code launched}, its address is its launcher's. */
    Newcomer(String address, String secret, boolean launched) {
        if (secret.isEmpty()) {
            throw new BadArgumentException("secret", "is empty. Give the job's.");
        }
        this.address = address;
        this.secret = secret;
        this.launched = launched;
    }

    static Newcomer of(Environment environment) {
        for (String name : new String[] {Environment.ADDRESS, Environment.SECRET}) {
            if (environment.get(name).isEmpty()) {
                throw new ConfigurationException(
                        Environment.RANK + "=" + Environment.NEWCOMER
                                + " asks to join a running job, but the environment lacks " + name
                                + ". Give it the value that the job's ranks have.",
                        null);
            }
        }
        return new Newcomer(
                environment.get(Environment.ADDRESS), environment.get(Environment.SECRET), environment.launched());
    }

    /** Waits to be admitted. {@code rankJob} makes a rank of a connection to the new domain's coordinator. */
    RankJob join(Configuration configuration, Function<BootstrapClient, RankJob> rankJob) {
        JoinSettings settings = RankSettings.forJoin(WaitTimeout.NEWCOMER, configuration);
        for (int joins = 1; ; joins++) {
            LobbyGuest guest = LobbyGuest.atJob(address, secret, launched, settings);
            boolean connecting = false;
            try {
                Ticket ticket = guest.awaitTicket(settings.timeout().begin(guest::awaited)::check);
                connecting = true;
                BootstrapClient bootstrap =
                        ProcessBootstrap.joinInvited(ticket.invitation(), ticket.firstRank(), secret, settings);
                connecting = false;
                guest.confirm();
                RankJob job = rankJob.apply(bootstrap);
                job.foundAt(address, launched);
                job.joinLate(secret).lobbies().keep(guest);
                guest.leaveLobby();
                return job;
            } catch (RuntimeException | Error e) {
                guest.close();
                boolean othersFault = e instanceof RankFailedException || (connecting && e instanceof TuttiException);
                if (!othersFault
                        || joins == MOST_JOINS
                        || Thread.currentThread().isInterrupted()) {
                    throw e;
                }
                LoggerFactory.getLogger(Newcomer.class)
                        .warn("A newcomer waits for another admit(). {}", e.getMessage());
            }
        }
    }
}
