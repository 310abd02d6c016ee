package dev.tutti.runtime.job;

import dev.tutti.BadArgumentException;
import dev.tutti.Communicator;
import dev.tutti.Intercommunicator;
import dev.tutti.Port;
import dev.tutti.RankFailedException;
import dev.tutti.Rendezvous;
import dev.tutti.runtime.bootstrap.lobby.LobbyGuest;
import dev.tutti.runtime.bootstrap.lobby.LobbyHost.Reservation;
import dev.tutti.runtime.bootstrap.lobby.LobbyPort;
import dev.tutti.runtime.bootstrap.lobby.Ticket;
import dev.tutti.runtime.bootstrap.spawn.Invitation;
import dev.tutti.runtime.communicator.JoinSupport;
import dev.tutti.runtime.job.Roster.Kind;
import dev.tutti.runtime.progress.WaitTimeout;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One rank's part in one {@code admit}, {@code accept} or {@code connect}, whose two sides meet in a lobby. */
final class LobbyJoin implements AutoCloseable {
    private final RankJob job;
    private final Communicator members;
    private final DomainJoin join;
    private final JoinSteps steps;

    // On the root only.
    private @Nullable Reservation taken;
    private @Nullable LobbyGuest guest;

    LobbyJoin(RankJob job, Communicator members, String call) {
        this.job = job;
        this.members = members;
        join = new DomainJoin(job, members, call);
        steps = join.steps();
    }

    Communicator admit() {
        return takeIn(
                0,
                Kind.GROWN,
                new Growth(job).nextFreeNumber(steps),
                () -> job.lobbies()
                        .host()
                        .take(Rendezvous.MAX_SIZE - members.size(), check(() -> "the job's address to answer")));
    }

    Intercommunicator accept(@Nullable Port port, int root) {
        return (Intercommunicator) takeIn(root, Kind.CONNECTED, RankNumbering.FOREIGN, () -> {
            LobbyPort own = job.lobbies().own(port);
            return own.takeGroup(check(() -> "a group to connect to the " + own));
        });
    }

    Intercommunicator connect(@Nullable String port, int root) {
        Ticket ticket = Ticket.parse(steps.onRoot(root, () -> {
            if (port == null) {
                throw new BadArgumentException("port", "is null on the root. Pass what Port.name() gave.");
            }
            boolean oneHost = new JoinSupport(members).isOnOneHost();
            LobbyGuest waiting = LobbyGuest.atPort(port, job.secret(), join.settings(), members.size(), oneHost);
            guest = waiting;
            return waiting.awaitTicket(check(waiting::awaited)).text();
        }));
        join.connectAll(ticket.invitation(), ticket.firstRank());
        if (guest != null) {
            guest.confirm();
        }
        return (Intercommunicator) join.finish(Kind.CONNECTED, ticket.invitation(), ticket.firstRank());
    }

    @Override
    public void close() {
        release();
        if (guest != null) {
            guest.close();
        }
        join.close();
    }

    /** The guests are invited last. If this group fails before that, they wait on for another call. */
    private Communicator takeIn(int root, Kind kind, int firstNumber, Supplier<Reservation> take) {
        String[] facts = steps.onRoot(root, () -> {
                    Reservation guests = take.get();
                    taken = guests;
                    return guests.ranks() + " " + guests.areOnThisHost();
                })
                .split(" ", -1);
        int outsiders = Integer.parseInt(facts[0]);
        if (outsiders == 0) {
            return members;
        }
        boolean oneHost = Boolean.parseBoolean(facts[1]) && new JoinSupport(members).isOnOneHost();
        Invitation invitation = Invitation.parse(steps.onRoot(
                0, () -> join.serve(outsiders, firstNumber, oneHost).text()));
        join.connectAll(invitation, 0);
        int lost = Integer.parseInt(steps.onRoot(
                root,
                () -> Objects.requireNonNull(taken)
                        .invite(invitation, check(() -> "the ranks that it has invited to connect"))
                        .orElse(-1)));
        release();
        if (lost >= 0) {
            throw failure(kind, lost, firstNumber + lost - members.size());
        }
        return join.finish(kind, invitation, 0);
    }

    private RankFailedException failure(Kind kind, int rank, int number) {
        String how = "was lost before it had joined";
        join.reportLost(rank, how);
        return new RankFailedException(
                number,
                "The ranks cannot be joined: " + (kind == Kind.GROWN ? "rank " + number : "the other group") + " " + how
                        + ".");
    }

    private void release() {
        if (taken != null) {
            taken.close();
        }
    }

    /** Returns what ends a wait of the root: an interrupt, the timeout, or a failure in its own group. */
    private Runnable check(Supplier<String> awaited) {
        WaitTimeout.Wait wait = join.settings().timeout().begin(awaited);
        return () -> {
            wait.check();
            new JoinSupport(members).checkWhole();
        };
    }
}
