package dev.tutti.coll.check;

import static dev.tutti.coll.check.Claim.Route.ALL;
import static dev.tutti.coll.check.Claim.Route.COMMON;

import dev.tutti.Blocks;
import dev.tutti.Collective;
import dev.tutti.Collective.Kind;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Grid;
import dev.tutti.Topology;
import dev.tutti.coll.Membership;
import dev.tutti.coll.check.Claim.Route;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Reads off a call what this rank sends and expects, route by route. */
final class Claims {
    private final List<Claim> claims = new ArrayList<>();
    private final Collective call;
    private final Membership members;
    private final Seats seats;
    private final int own;

    /** The number of ranks that this one has a block for. */
    private final int targets;

    private Claims(Collective call, Membership members, Seats seats) {
        this.call = call;
        this.members = members;
        this.seats = seats;
        own = seats.own();
        targets = seats.isInter() ? members.remoteSize() : members.size();
    }

    static List<Claim> of(Collective call, Membership members, Seats seats) {
        Claims reader = new Claims(call, members, seats);
        if (call instanceof Collective.Rooted rooted) {
            reader.rooted(Role.of(rooted, members));
        } else {
            reader.unrooted();
        }
        return reader.claims;
    }

    private void rooted(Role role) {
        boolean root = role == Role.ROOT;
        // A root within one group also has a block of its own, unless that is in place.
        boolean leaf = role == Role.LEAF || (root && !seats.isInter() && !call.inPlace());
        if (root) {
            switch (call.kind()) {
                case BCAST -> send(COMMON, call.input(), 1);
                case GATHER -> expect(COMMON, call.output(), targets);
                case SCATTER -> send(COMMON, call.input(), targets);
                case GATHERV -> expectEach(sender -> new Route(sender, ALL, 0));
                case SCATTERV -> sendEach(receiver -> new Route(ALL, receiver, 0));
                default -> add(COMMON, call.inPlace(), call.output(), 1);
            }
        }
        if (leaf) {
            switch (call.kind()) {
                case BCAST, SCATTER -> expect(COMMON, call.output(), 1);
                case GATHERV -> send(new Route(own, ALL, 0), call.input(), 1);
                case SCATTERV -> expect(new Route(ALL, own, 0), call.output(), 1);
                default -> send(COMMON, call.input(), 1);
            }
        }
    }

    private void unrooted() {
        // The two groups of an intercommunicator may send blocks of different sizes.
        Route outward = new Route(ALL, ALL, seats.group(own));
        Route inward = new Route(ALL, ALL, seats.group(seats.ofTarget(0)));
        switch (call.kind()) {
            case BARRIER -> {}
            case ALLREDUCE, SCAN, EXSCAN -> {
                send(COMMON, call.input(), 1);
                expect(COMMON, call.output(), 1);
            }
            case ALLGATHER, ALLTOALL -> {
                send(outward, call.input(), call.kind() == Kind.ALLTOALL || call.inPlace() ? targets : 1);
                expect(inward, call.output(), targets);
            }
            case ALLGATHERV -> {
                if (!call.inPlace()) {
                    send(new Route(own, ALL, 0), call.input(), 1);
                }
                expectEach(sender -> new Route(sender, ALL, 0));
            }
            case ALLTOALLV, ALLTOALLW -> {
                sendEach(receiver -> new Route(own, receiver, 0));
                expectEach(sender -> new Route(sender, own, 0));
            }
            case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> reduceScatter();
            default -> neighbors(members.topology().orElseThrow());
        }
    }

    private void reduceScatter() {
        Blocks blocks = call.inputBlocks();
        for (int rank = 0; blocks != null && rank < blocks.size(); rank++) {
            send(new Route(ALL, seats.ofPeer(rank), 0), blocks.block(rank), 1);
        }
        if (blocks == null || seats.isInter()) {
            send(COMMON, call.input(), 1);
        }
        if (!call.inPlace()) {
            Route route = new Route(ALL, own, 0);
            if (blocks == null) {
                send(route, call.input(), members.size());
            }
            expect(route, call.output(), 1);
        }
    }

    // Several edges between two ranks pair up in order. On a grid, the block from ahead comes first.
    private void neighbors(Topology topology) {
        boolean oneBlock = call.kind() == Kind.NEIGHBOR_ALLGATHER || call.kind() == Kind.NEIGHBOR_ALLGATHERV;
        List<Integer> destinations = topology.destinations();
        Map<Integer, Integer> edges = new HashMap<>();
        for (int block = 0; block < destinations.size(); block++) {
            int to = destinations.get(block);
            if (to != Communicator.NULL_RANK) {
                Route route = new Route(own, to, edges.merge(to, 1, Integer::sum));
                block(route, true, call.inputBlocks(), block, oneBlock ? 1 : destinations.size());
            }
        }
        List<Integer> sources = topology.sources();
        edges.clear();
        for (int edge = 0; edge < sources.size(); edge++) {
            int block = topology instanceof Grid ? edge ^ 1 : edge;
            int from = sources.get(block);
            if (from != Communicator.NULL_RANK) {
                Route route = new Route(from, own, edges.merge(from, 1, Integer::sum));
                block(route, false, call.outputBlocks(), block, sources.size());
            }
        }
    }

    private void sendEach(IntFunction<Route> routeTo) {
        for (int rank = 0; rank < targets; rank++) {
            block(routeTo.apply(seats.ofTarget(rank)), true, call.inputBlocks(), rank, targets);
        }
    }

    private void expectEach(IntFunction<Route> routeFrom) {
        for (int rank = 0; rank < targets; rank++) {
            block(routeFrom.apply(seats.ofTarget(rank)), false, call.outputBlocks(), rank, targets);
        }
    }

    private void block(Route route, boolean sends, @Nullable Blocks blocks, int block, int equalBlocks) {
        if (blocks == null) {
            add(route, sends, sends ? call.input() : call.output(), equalBlocks);
        } else {
            add(route, sends, blocks.block(block), 1);
        }
    }

    private void send(Route route, Data data, int blocks) {
        add(route, true, data, blocks);
    }

    private void expect(Route route, Data data, int blocks) {
        add(route, false, data, blocks);
    }

    private void add(Route route, boolean sends, Data data, int blocks) {
        boolean computedOn = sends && call instanceof Collective.Reduction;
        claims.add(Claim.of(route, sends, data.bytes() / blocks, data.type(), computedOn));
    }
}
