package dev.tutti.system.failure;

import dev.tutti.system.Command;
import dev.tutti.system.Result;
import dev.tutti.system.Running;
import dev.tutti.system.cluster.Cluster;
import dev.tutti.system.cluster.Host;
import dev.tutti.testing.Ports;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The processes of a job that no launcher runs, so that nothing but the library notices what happens to them. */
final class Ranks implements AutoCloseable {
    private final List<Running> all = new ArrayList<>();

    Ranks(int size, String rendezvous, IntFunction<Command> commands) {
        for (int rank = 0; rank < size; rank++) {
            all.add(commands.apply(rank)
                    .env("TUTTI_RANK", rank)
                    .env("TUTTI_SIZE", size)
                    .env("TUTTI_RENDEZVOUS", rendezvous)
                    .env("TUTTI_SECRET", Cluster.SECRET)
                    .start());
        }
    }

    static Ranks local(int size, IntFunction<Command> commands) {
        return new Ranks(size, Ports.freeAddress(), commands);
    }

    static Command java(Class<?> main, Object... arguments) {
        return Command.of(Stream.concat(Host.javaWords(main).stream(), Stream.of(arguments))
                .toArray());
    }

    static void signalProcess(String name, ProcessHandle process) {
        Command.of("sh", "-c", "kill -s " + name + " " + process.pid()).run().succeeded();
    }

    long pid(int rank) {
        return all.get(rank).handle().pid();
    }

    void signal(String name, int... ranks) {
        for (int rank : ranks) {
            signalProcess(name, all.get(rank).handle());
        }
    }

    /** Stops some ranks for so many seconds. One shell does it all, so that a busy machine does not prolong the pause. */
    void pause(int seconds, int... ranks) {
        String pids = Arrays.stream(ranks).mapToObj(rank -> " " + pid(rank)).collect(Collectors.joining());
        Command.of("sh", "-ec", "kill -s STOP" + pids + "; sleep " + seconds + "; kill -s CONT" + pids)
                .run()
                .succeeded();
    }

    /** Waits until each of some ranks has printed a line. */
    void await(String line, int... ranks) {
        for (int rank : ranks) {
            all.get(rank).awaitOutput(out -> out.lines().anyMatch(line::equals));
        }
    }

    void awaitLogged(String text, int rank) {
        all.get(rank).awaitError(text);
    }

    /** Closes a rank's standard input, which asks a {@link Survivor}'s job to finish. */
    void finish(int rank) {
        all.get(rank).type("");
    }

    Result result(int rank) {
        return all.get(rank).await();
    }

    @Override
    public void close() {
        all.forEach(Running::close);
    }
}
