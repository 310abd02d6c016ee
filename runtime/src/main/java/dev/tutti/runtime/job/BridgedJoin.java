package dev.tutti.runtime.job;

import dev.tutti.Codec;
import dev.tutti.Communicator;
import dev.tutti.Intercommunicator;
import dev.tutti.Request;
import dev.tutti.TuttiException;
import dev.tutti.runtime.bootstrap.spawn.Invitation;
import dev.tutti.runtime.communicator.JoinSupport;
import dev.tutti.runtime.creation.LeaderExchange;
import dev.tutti.runtime.job.Roster.Kind;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * Makes an intercommunicator of two groups in different domains, such as a parent's world and its children's. The
 * leaders pass on over the bridge what a port would carry.
 */
record BridgedJoin(RankJob job, Communicator members, LeaderExchange leaders) {
    private static final String DONE = "+";

    Intercommunicator run() {
        try (DomainJoin join = new DomainJoin(job, members, "intercommunicator")) {
            JoinSteps steps = join.steps();
            // The other group's size, whether this one serves the coordinator, and whether loopback will do.
            String[] facts =
                    steps.onRoot(leaders.localLeader(), this::compareGroups).split(" ", -1);
            int others = Integer.parseInt(facts[0]);
            boolean serves = Boolean.parseBoolean(facts[1]);
            String served = bothGroups(
                    steps,
                    () -> serves
                            ? steps.onRoot(
                                    0,
                                    () -> join.serve(others, RankNumbering.FOREIGN, Boolean.parseBoolean(facts[2]))
                                            .text())
                            : "");
            Invitation invitation = Invitation.parse(served);
            int firstRank = serves ? 0 : others;
            var _ = bothGroups(steps, () -> {
                join.connectAll(invitation, firstRank);
                return "";
            });
            return (Intercommunicator) join.finish(Kind.CONNECTED, invitation, firstRank);
        }
    }

    private String compareGroups() {
        Communicator bridge = Objects.requireNonNull(leaders.bridge());
        String domain = new JoinSupport(members).domain();
        boolean oneHost = new JoinSupport(members).isOnOneHost() && new JoinSupport(bridge).isOnOneHost();
        String[] other = swap(members.size() + " " + domain + " " + oneHost).split(" ", -1);
        return other[0] + " " + (domain.compareTo(other[1]) < 0) + " " + (oneHost && Boolean.parseBoolean(other[2]));
    }

    /** Runs a collective step in each group. It throws in both if it fails in one, and else joins the two results. */
    private String bothGroups(JoinSteps steps, Supplier<String> step) {
        String own;
        try {
            own = step.get();
        } catch (TuttiException e) {
            if (members.rank() == leaders.localLeader()) {
                var _ = swap("The other group has failed: " + e.getMessage());
            }
            throw e;
        }
        return steps.onRoot(leaders.localLeader(), () -> {
            String other = swap(DONE + own);
            if (!other.startsWith(DONE)) {
                throw new TuttiException(other);
            }
            return own + other.substring(DONE.length());
        });
    }

    private String swap(String mine) {
        Communicator bridge = Objects.requireNonNull(leaders.bridge());
        Request sent = bridge.isend(Codec.STRING, mine, leaders.remoteLeader(), leaders.tag());
        String theirs = bridge.recv(Codec.STRING, leaders.remoteLeader(), leaders.tag());
        sent.await();
        return theirs;
    }
}
