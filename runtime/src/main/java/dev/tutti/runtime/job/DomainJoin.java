package dev.tutti.runtime.job;

import dev.tutti.Communicator;
import dev.tutti.Rendezvous;
import dev.tutti.TuttiException;
import dev.tutti.runtime.bootstrap.BootstrapClient;
import dev.tutti.runtime.bootstrap.CoordinatorServer;
import dev.tutti.runtime.bootstrap.JoinSettings;
import dev.tutti.runtime.bootstrap.ProcessBootstrap;
import dev.tutti.runtime.bootstrap.spawn.Invitation;
import dev.tutti.runtime.communicator.JoinSupport;
import dev.tutti.runtime.job.Roster.Kind;
import dev.tutti.runtime.job.Roster.Plan;
import dev.tutti.runtime.membership.RankNumbers;
import dev.tutti.runtime.progress.Failures;
import dev.tutti.runtime.progress.WaitTimeout;
import dev.tutti.transport.Secret;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part in making a later domain of a communicator's ranks and some outsiders.
 *
 * <ol>
 *   <li>One rank gets a coordinator for it, connects, and shares the {@link Invitation}.
 *   <li>The communicator's other ranks connect, and all learn whether all could. From here on, the coordinator tells
 *       them of any failure, so none waits for a rank that will not come.
 *   <li>The ranks swap the {@link Roster}, and join as a job's first ranks do.
 *   <li>They keep the domain if a consensus shows that every one of them has got so far. So either all keep it or none.
 * </ol>
 *
 * Closing it before that gives the domain up, and tells the others.
 */
final class DomainJoin implements AutoCloseable {
    private final RankJob job;
    private final Communicator members;
    private final JoinSteps steps;
    private final JoinSettings settings;
    private @Nullable BootstrapClient bootstrap;
    private @Nullable CoordinatorServer served;
    private boolean finished;

    /** {@code call} is the name of the program's call. */
    DomainJoin(RankJob job, Communicator members, String call) {
        this.job = job;
        this.members = members;
        steps = new JoinSteps(members, call);
        settings = RankSettings.forJoin(job.number(), job.configuration);
    }

    /** Joins a process that has no job yet. It has connected to the domain's coordinator. */
    static Joined asNewcomer(RankJob job, BootstrapClient bootstrap) {
        job.later().drawNonce();
        bootstrap.renumber(unknownNumbers(bootstrap.size()));
        return enter(job, bootstrap, null, null);
    }

    JoinSteps steps() {
        return steps;
    }

    JoinSettings settings() {
        return settings;
    }

    /**
     * Starts the coordinator in this rank, which must be the communicator's rank 0, and connects to it.
     *
     * @param oneHost whether loopback reaches all ranks and outsiders
     */
    Invitation serve(int outsiders, int firstNumber, boolean oneHost) {
        int size = members.size() + outsiders;
        if (size > Rendezvous.MAX_SIZE) {
            throw new TuttiException(size + " ranks are more than the " + Rendezvous.MAX_SIZE + " that can be joined.");
        }
        String key = Secret.generate();
        String secret = Invitation.secret(job.secret(), key);
        CoordinatorServer server = CoordinatorServer.inRankZero(size, oneHost, settings, secret);
        String address;
        try {
            address = server.address();
        } catch (TuttiException e) {
            server.close();
            throw e;
        }
        connected(ProcessBootstrap.joinOwnLater(new Rendezvous(0, size, address, secret), server, settings));
        served = server;
        return new Invitation(address, key, false, size, firstNumber);
    }

    /** Connects this rank alone. The communicator's ranks are those of the domain from {@code firstRank} on. */
    Invitation connectOwn(Invitation invitation, int firstRank) {
        if (bootstrap == null) {
            connected(ProcessBootstrap.joinInvited(invitation, firstRank + members.rank(), job.secret(), settings));
        }
        return invitation;
    }

    /** Connects all ranks of the communicator, or throws on all. */
    void connectAll(Invitation invitation, int firstRank) {
        steps.onAll(() -> connectOwn(invitation, firstRank));
    }

    /** Joins the domain, once all have connected, and returns the communicator that the call is to return. */
    Communicator finish(Kind kind, Invitation invitation, int firstRank) {
        BootstrapClient connection = Objects.requireNonNull(bootstrap);
        connection.renumber(numbersSoFar(invitation, firstRank));
        LaterDomains later = job.later();
        Roster.Entry own = new Roster.Entry(job.id(), job.number(), later.nonce());
        finished = true;
        try {
            Joined joined = enter(
                    job,
                    connection,
                    new Plan(kind, members.size(), invitation.firstNumber(), job.isLaunched(), job.address()),
                    own);
            try {
                later.add(joined.domain(), joined.roster());
            } catch (TuttiException e) {
                joined.domain().end("has closed its job");
                throw e;
            }
            return joined.result();
        } finally {
            later.endJoin(connection);
        }
    }

    /** Has the coordinator, if it is in this rank, blame a rank that will not connect; "Rank 3" precedes {@code how}. */
    void reportLost(int rank, String how) {
        if (served != null) {
            served.exited(rank, how);
        }
    }

    @Override
    public void close() {
        if (bootstrap != null && !finished) {
            job.later().endJoin(bootstrap);
            bootstrap.fail("gave up " + steps.call());
        }
    }

    private void connected(BootstrapClient connection) {
        bootstrap = connection;
        job.later().beginJoin(connection);
    }

    /** Until the roster is known, errors need the numbers of this group and of any newcomers. */
    private RankNumbers numbersSoFar(Invitation invitation, int firstRank) {
        int[] own = members.group().jobRanks();
        List<Integer> numbers = IntStream.range(-firstRank, invitation.size() - firstRank)
                .mapToObj(i -> i < 0
                        ? RankNumbering.FOREIGN + firstRank + i
                        : i < own.length ? own[i] : invitation.firstNumber() + i - own.length)
                .toList();
        List<String> names = numbers.stream()
                .map(number -> number < RankNumbering.FOREIGN
                        ? number.toString()
                        : number - RankNumbering.FOREIGN + " of the other group")
                .toList();
        return new RankNumbers(numbers, names);
    }

    /** A newcomer knows no number before the roster. Its errors must not pass a domain's rank off as one of the job. */
    private static RankNumbers unknownNumbers(int size) {
        return new RankNumbers(
                IntStream.range(0, size)
                        .mapToObj(rank -> RankNumbering.FOREIGN + rank)
                        .toList(),
                IntStream.range(0, size)
                        .mapToObj(rank -> rank + " of the " + size + " that were joining")
                        .toList());
    }

    /** On a failure the other ranks are told, and everything is freed. */
    private static Joined enter(
            RankJob job, BootstrapClient bootstrap, @Nullable Plan plan, Roster.@Nullable Entry own) {
        LaterDomains later = job.later();
        Roster roster;
        try {
            roster = Roster.exchange(
                    bootstrap,
                    plan,
                    own,
                    later.nonce(),
                    RankSettings.waitTimeout(own == null ? WaitTimeout.NEWCOMER : own.number(), job.configuration));
        } catch (TuttiException e) {
            bootstrap.fail("could not join: " + e.getMessage());
            throw e;
        }
        RankNumbers numbers = later.numbering.hold(roster, bootstrap.rank());
        bootstrap.renumber(numbers);
        Domain domain = null;
        try {
            domain = Domain.join(job, bootstrap, numbers);
            Joined joined = divide(domain, roster);
            commit(job, domain, own != null && roster.plan().kind() == Kind.GROWN);
            bootstrap.committed();
            if (roster.plan().kind() != Kind.GROWN) {
                domain.world().close();
            }
            return joined;
        } catch (RuntimeException | Error e) {
            TuttiException cause = Failures.of(e, "Cannot join the new ranks");
            later.numbering.release(roster);
            if (domain != null) {
                domain.end("could not join: " + cause.getMessage());
            }
            throw cause;
        }
    }

    /**
     * A rank that is cut off cannot know whether the others have moved on to the grown communicator. Going on in the old
     * one could split the job in two, so it leaves.
     */
    private static void commit(RankJob job, Domain domain, boolean growsOwnJob) {
        Optional<TuttiException> absent;
        try {
            absent = new JoinSupport(domain.world()).findAbsent();
        } catch (TuttiException e) {
            if (growsOwnJob) {
                job.abort("it lost touch with the others while the job grew");
            }
            throw e;
        }
        if (absent.isPresent()) {
            throw absent.get();
        }
    }

    private static Joined divide(Domain domain, Roster roster) {
        Communicator all = domain.world();
        int firstGroup = roster.plan().firstGroup();
        if (roster.plan().kind() == Kind.GROWN) {
            return new Joined(domain, roster, all, all);
        }
        Communicator both = new JoinSupport(all).twoGroups(firstGroup);
        if (roster.plan().kind() == Kind.CONNECTED) {
            return new Joined(domain, roster, both, both);
        }
        Communicator own = new JoinSupport(all).worldOfGroup(firstGroup);
        if (all.rank() < firstGroup) {
            own.close();
        }
        return new Joined(domain, roster, both, own);
    }
}
