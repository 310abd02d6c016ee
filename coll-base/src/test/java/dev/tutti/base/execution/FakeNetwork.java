package dev.tutti.base.execution;

import dev.tutti.Collective.Kind;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Op;
import dev.tutti.TuttiException;
import dev.tutti.coll.Channel;
import dev.tutti.coll.CollContext;
import dev.tutti.coll.Shape;
import dev.tutti.coll.Task;
import java.lang.reflect.Proxy;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Ranks on one thread, joined by channels that either buffer every send or read it as late as they may. */
final class FakeNetwork {
    private final int size;
    private final boolean buffered;
    private final Map<List<Integer>, ArrayDeque<Sent>> sent = new HashMap<>();

    FakeNetwork(int size, boolean buffered) {
        this.size = size;
        this.buffered = buffered;
    }

    CollContext context(int rank) {
        return (CollContext) Proxy.newProxyInstance(
                FakeNetwork.class.getClassLoader(),
                new Class<?>[] {CollContext.class},
                (_, method, _) -> switch (method.getName()) {
                    case "rank" -> rank;
                    case "size" -> size;
                    case "remoteSize" -> 0;
                    case "topology" -> Optional.empty();
                    case "parameters" -> Shape.of(Kind.BARRIER, size, 0).parameters();
                    case "open" -> new FakeChannel(rank);
                    default -> throw new UnsupportedOperationException(method.getName());
                });
    }

    static void run(List<Task> tasks) {
        tasks.forEach(Task::start);
        List<Task> running = new ArrayList<>(tasks);
        for (int turn = 0; !running.isEmpty(); turn++) {
            if (turn == 100_000) {
                throw new AssertionError("the tasks never end");
            }
            running.removeIf(Task::test);
        }
    }

    private ArrayDeque<Sent> link(int from, int to) {
        return sent.computeIfAbsent(List.of(from, to), _ -> new ArrayDeque<>());
    }

    private record Sent(Data data, long offset, long length, Runnable taken) {}

    private record Wanted(int peer, long length, Consumer<Sent> take) {}

    private final class FakeChannel implements Channel {
        private final int rank;
        private final List<Wanted> wanted = new ArrayList<>();
        private int sending;

        FakeChannel(int rank) {
            this.rank = rank;
        }

        @Override
        public void send(Data data, long offset, long length, int peer) {
            if (buffered) {
                Data copy = scratch(length);
                data.copyTo(offset, copy, 0, length);
                link(rank, peer).add(new Sent(copy, 0, length, () -> {}));
            } else {
                sending++;
                link(rank, peer).add(new Sent(data, offset, length, () -> sending--));
            }
        }

        @Override
        public void receive(Data data, long offset, long length, int peer) {
            wanted.add(new Wanted(peer, length, message -> message.data.copyTo(message.offset, data, offset, length)));
        }

        @Override
        public void receiveReduce(
                Op op,
                Datatype type,
                boolean incomingOnLeft,
                Data own,
                long ownOffset,
                Data target,
                long targetOffset,
                long length,
                int peer) {
            wanted.add(new Wanted(peer, length, message -> {
                if (incomingOnLeft) {
                    op.apply(type, message.data, message.offset, own, ownOffset, target, targetOffset, length);
                } else {
                    op.apply(type, own, ownOffset, message.data, message.offset, target, targetOffset, length);
                }
            }));
        }

        @Override
        public boolean idle() {
            wanted.removeIf(this::take);
            return sending == 0 && wanted.isEmpty();
        }

        @Override
        public Data scratch(long bytes) {
            return Data.of(new byte[Math.toIntExact(bytes)]);
        }

        @Override
        public void close() {}

        private boolean take(Wanted receive) {
            Sent message = link(receive.peer, rank).poll();
            if (message == null) {
                return false;
            }
            if (message.length != receive.length) {
                throw new TuttiException(message.length + " bytes came, not " + receive.length);
            }
            receive.take.accept(message);
            message.taken.run();
            return true;
        }
    }
}
