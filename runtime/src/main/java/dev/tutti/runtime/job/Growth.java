package dev.tutti.runtime.job;

import dev.tutti.Application;
import dev.tutti.BadArgumentException;
import dev.tutti.Communicator;
import dev.tutti.ConfigurationException;
import dev.tutti.Data;
import dev.tutti.Intercommunicator;
import dev.tutti.Op;
import dev.tutti.Port;
import dev.tutti.Rendezvous;
import dev.tutti.TuttiException;
import dev.tutti.runtime.bootstrap.spawn.Invitation;
import dev.tutti.runtime.bootstrap.spawn.ProcessManager;
import dev.tutti.runtime.bootstrap.spawn.SpawnRequest;
import dev.tutti.runtime.communicator.JoinCalls;
import dev.tutti.runtime.creation.LeaderExchange;
import dev.tutti.runtime.job.Roster.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The calls that join a rank to more processes. Each is a {@link DomainJoin} with its own way to find them. */
record Growth(RankJob job) implements JoinCalls {
    private static final String NO_LAUNCHER =
            "Only a job of tutti run, or of threads, can start more ranks. Start it so,"
                    + " or start the processes yourself with TUTTI_RANK=new and call admit().";

    @Override
    public Communicator grow(Communicator members, int ranks) {
        try (DomainJoin join = new DomainJoin(job, members, "grow")) {
            List<String> given = join.steps().onAll(() -> {
                if (ranks < 0 || ranks > Rendezvous.MAX_SIZE) {
                    throw new BadArgumentException("ranks", ranks + " is not from 0 to " + Rendezvous.MAX_SIZE + ".");
                }
                return ranks + " " + job.processManager().isPresent();
            });
            join.steps()
                    .requireEqual(
                            "ranks",
                            given.stream().map(each -> each.split(" ", 2)[0]).toList());
            if (ranks == 0) {
                return members.dup();
            }
            // A rank that was admitted has no launcher, though the others may.
            int root = IntStream.range(0, given.size())
                    .filter(rank -> given.get(rank).endsWith("true"))
                    .findFirst()
                    .orElseThrow(() -> new ConfigurationException(NO_LAUNCHER));
            return start(join, members, root, Kind.GROWN, ranks, List::of);
        }
    }

    @Override
    public Intercommunicator spawn(Communicator members, List<Application> applications, int root) {
        try (DomainJoin join = new DomainJoin(job, members, "spawn")) {
            return (Intercommunicator) start(join, members, root, Kind.SPAWNED, 0, () -> {
                if (applications.isEmpty()) {
                    throw new BadArgumentException("applications", "is empty.");
                }
                return List.copyOf(applications);
            });
        }
    }

    @Override
    public Communicator admit(Communicator members) {
        // Programs seldom reduce three bytes, so a rank that is in another call gets an error.
        byte[] anyWaiting = new byte[3];
        anyWaiting[0] = (byte) (members.rank() == 0 && job.lobbies().mayHaveNewcomers() ? 1 : 0);
        members.allreduce(Data.of(anyWaiting), Op.MAX);
        if (anyWaiting[0] == 0) {
            return members;
        }
        try (LobbyJoin join = new LobbyJoin(job, members, "admit")) {
            return join.admit();
        }
    }

    @Override
    public Intercommunicator accept(Communicator members, @Nullable Port port, int root) {
        try (LobbyJoin join = new LobbyJoin(job, members, "accept")) {
            return join.accept(port, root);
        }
    }

    @Override
    public Intercommunicator connect(Communicator members, @Nullable String port, int root) {
        try (LobbyJoin join = new LobbyJoin(job, members, "connect")) {
            return join.connect(port, root);
        }
    }

    @Override
    public Intercommunicator bridge(Communicator members, LeaderExchange leaders) {
        return new BridgedJoin(job, members, leaders).run();
    }

    /** Returns the lowest number that no rank of the communicator knows to have been given out; it is collective. */
    int nextFreeNumber(JoinSteps steps) {
        return steps
                .onAll(() -> Math.max(job.first().size(), job.later().numbering.nextFree()))
                .stream()
                .mapToInt(Integer::parseInt)
                .max()
                .orElseThrow();
    }

    private Communicator start(
            DomainJoin join,
            Communicator members,
            int root,
            Kind kind,
            int copies,
            Supplier<List<Application>> applications) {
        int lowestNumber = nextFreeNumber(join.steps());
        Invitation invitation = Invitation.parse(join.steps().onRoot(root, () -> {
            ProcessManager manager = job.processManager().orElseThrow(() -> new TuttiException(NO_LAUNCHER));
            List<Integer> numbers = Arrays.stream(members.group().jobRanks())
                    .mapToObj(number -> number < RankNumbering.FOREIGN ? number : -1)
                    .toList();
            SpawnRequest request = new SpawnRequest(numbers, lowestNumber, copies, applications.get());
            return join.connectOwn(manager.spawn(request, join.settings().timeout()), 0)
                    .text();
        }));
        join.connectAll(invitation, 0);
        return join.finish(kind, invitation, 0);
    }
}
