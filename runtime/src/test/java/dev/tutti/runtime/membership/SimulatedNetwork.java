package dev.tutti.runtime.membership;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.function.LongSupplier;

/**
 * Processes that can be killed, paused and cut off from each other, and TCP-like pipes between them. Each message has a
 * random delay, so a pipe keeps its order while different pipes overtake each other. It knows nothing of the protocol.
 */
final class SimulatedNetwork {
    /** How long a process that resumes takes to get to each thing that has waited for it, at most. */
    private static final int RESUME_MILLIS = 5;

    private final SimulatedClock clock;
    private final Random random;
    private final int longestDelay;
    private final List<Runnable> waitingForHeal = new ArrayList<>();
    private int nodes;

    SimulatedNetwork(SimulatedClock clock, Random random, int longestDelay) {
        this.clock = clock;
        this.random = random;
        this.longestDelay = longestDelay;
    }

    Node addNode() {
        return new Node(nodes++);
    }

    /** Holds back all that passes between two nodes, in both directions. */
    void cut(Node one, Node other) {
        if (one != other) {
            one.cutFrom.set(other.id);
            other.cutFrom.set(one.id);
        }
    }

    void heal(Node one, Node other) {
        one.cutFrom.clear(other.id);
        other.cutFrom.clear(one.id);
        waitingForHeal.forEach(retry -> clock.after(delay(random), retry));
        waitingForHeal.clear();
    }

    /** Sends a packet that the receiver's kernel handles, even if the process is paused or dead. */
    void toKernel(Node from, Node to, Runnable arrival) {
        clock.after(delay(random), () -> {
            if (from.isCutFrom(to)) {
                waitingForHeal.add(() -> toKernel(from, to, arrival));
            } else {
                arrival.run();
            }
        });
    }

    Pipe pipe(Node from, Node to) {
        return pipe(from, to, random);
    }

    /** Returns a pipe whose delays and losses are drawn from {@code chance}. */
    Pipe pipe(Node from, Node to, Random chance) {
        return new Pipe(from, to, chance);
    }

    private int delay(Random chance) {
        return 1 + chance.nextInt(longestDelay);
    }

    /** One process, on a host of its own. */
    final class Node {
        private final int id;
        private final BitSet cutFrom = new BitSet();
        private final List<Runnable> waitingForResume = new ArrayList<>();
        private final List<Runnable> onDeath = new ArrayList<>();
        private boolean paused;
        private boolean dead;

        private Node(int id) {
            this.id = id;
        }

        boolean isDead() {
            return dead;
        }

        boolean isPaused() {
            return paused;
        }

        boolean isCutFrom(Node other) {
            return cutFrom.get(other.id);
        }

        /** Runs an action in this process as soon as it runs, or never if it is dead. */
        void execute(Runnable action) {
            if (paused && !dead) {
                waitingForResume.add(() -> execute(action));
            } else if (!dead) {
                action.run();
            }
        }

        /** Adds something that the kernel does when the process dies, such as closing a socket. */
        void onDeath(Runnable action) {
            onDeath.add(action);
        }

        void kill() {
            if (!dead) {
                dead = true;
                onDeath.forEach(Runnable::run);
            }
        }

        void pause() {
            paused = true;
        }

        void resume() {
            paused = false;
            waitingForResume.forEach(action -> clock.after(random.nextInt(RESUME_MILLIS), action));
            waitingForResume.clear();
        }

        /** {@code tick} returns in how many milliseconds it wants to be called again. */
        Timer timer(LongSupplier tick) {
            return new Timer(this, tick);
        }
    }

    /** Calls a state machine's tick as an event loop does: after each event, and when it has asked to be called. */
    final class Timer {
        private final Node node;
        private final LongSupplier tick;
        private long due = Long.MAX_VALUE;

        private Timer(Node node, LongSupplier tick) {
            this.node = node;
            this.tick = tick;
        }

        /** Runs an event of the state machine, and then its tick. */
        void handle(Runnable event) {
            event.run();
            long wait = Math.max(1, tick.getAsLong());
            if (clock.millis() + wait < due) {
                long expected = clock.millis() + wait;
                due = expected;
                clock.after(wait, () -> node.execute(() -> fire(expected)));
            }
        }

        private void fire(long expected) {
            if (due == expected) {
                due = Long.MAX_VALUE;
                handle(() -> {});
            }
        }
    }

    /** One direction of a connection. A message is the action that its arrival runs in the receiving process. */
    final class Pipe {
        private record Message(long arrival, Runnable action) {}

        private final Node from;
        private final Node to;
        private final Random chance;
        private final ArrayDeque<Message> inFlight = new ArrayDeque<>();
        private boolean delivering;
        private boolean closed;

        private Pipe(Node from, Node to, Random chance) {
            this.chance = chance;
            this.from = from;
            this.to = to;
        }

        void send(Runnable action) {
            if (!closed && !to.dead) {
                inFlight.add(new Message(clock.millis() + delay(chance), action));
                scheduleNext();
            }
        }

        /**
         * Ends the pipe with a last action. The newest messages may be lost if the sender has died before writing them,
         * or if a cut holds them back, since the connection may then be reset.
         */
        void close(Runnable endOfFile) {
            if (!closed && (from.dead || from.isCutFrom(to))) {
                for (int lost = chance.nextInt(inFlight.size() + 1); lost > 0; lost--) {
                    inFlight.removeLast();
                }
            }
            send(endOfFile);
            closed = true;
        }

        private void scheduleNext() {
            if (!delivering && !inFlight.isEmpty()) {
                delivering = true;
                clock.after(Math.max(0, inFlight.element().arrival() - clock.millis()), this::arrive);
            }
        }

        private void arrive() {
            if (from.isCutFrom(to)) {
                waitingForHeal.add(this::arrive);
            } else {
                to.execute(this::deliver);
            }
        }

        private void deliver() {
            Message next = inFlight.poll();
            if (next != null) {
                next.action().run();
            }
            delivering = false;
            scheduleNext();
        }
    }
}
