package dev.tutti.runtime.communicator;

import dev.tutti.BadArgumentException;
import dev.tutti.Communicator;
import dev.tutti.Grid;
import dev.tutti.Group;
import dev.tutti.RankFailedException;
import dev.tutti.Topology;
import dev.tutti.TuttiException;
import dev.tutti.jit.NotInlined;
import dev.tutti.runtime.collective.Names;
import dev.tutti.runtime.messaging.MatchingContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The making of one communicator from another: who is in it, in which order, and by which number each knows it. */
final class CommunicatorFactory {
    /** A rank of the new communicator, with its own number for it. */
    record Seat(int jobRank, long matching) {}

    private static final long OUTSIDE = Long.MIN_VALUE;
    private static final int CONTEXT = 0;
    private static final int COLOR = 1;
    private static final int KEY = 2;

    private final BaseCommunicator parent;
    private final Members old;
    private final MatchingContext matching;
    private final Map<String, String> arguments = new LinkedHashMap<>();
    private Census parentCensus;
    private Settings settings;
    private Map<String, String> overrides = Map.of();
    private @Nullable String owner;
    private boolean failsWithParent = true;
    private boolean built;

    private CommunicatorFactory(BaseCommunicator parent) {
        this.parent = parent;
        old = parent.members;
        parentCensus = parent.census();
        settings = parent.settings();
        matching = parent.all.messages.openContext();
    }

    /** Runs a recipe under the engine's lock, and frees the new matching context if that makes no communicator. */
    static <T> T of(BaseCommunicator parent, Function<CommunicatorFactory, T> recipe) {
        parent.engine.enter();
        try {
            parent.checkUsable();
            return ofFailed(parent, recipe);
        } finally {
            parent.engine.exit();
        }
    }

    /** As {@link #of}, for a recipe that needs no collective of the parent. The caller holds the lock. */
    static <T> T ofFailed(BaseCommunicator parent, Function<CommunicatorFactory, T> recipe) {
        CommunicatorFactory child = new CommunicatorFactory(parent);
        try {
            return recipe.apply(child);
        } finally {
            if (!child.built) {
                child.matching.close();
            }
        }
    }

    /** Returns this rank's number for the new communicator. */
    long contextId() {
        return matching.id();
    }

    /** Makes the communicator of the peers that have given a number for it. */
    BaseCommunicator ofSurvivors(long[] contextIds) {
        List<Seat> own = new ArrayList<>();
        List<Seat> other = new ArrayList<>();
        for (int peer = 0; peer < contextIds.length; peer++) {
            if (contextIds[peer] != Consensus.ABSENT) {
                (peer < old.size() ? own : other).add(new Seat(old.matching().jobRank(peer), contextIds[peer]));
            }
        }
        if (old.isInter() && other.isEmpty()) {
            throw new TuttiException("No rank of the other group is left to shrink " + old.name() + " to.");
        }
        failsWithParent = false;
        return build(own, other, Optional.empty());
    }

    CommunicatorFactory with(Map<String, String> parameters) {
        overrides = parameters;
        return this;
    }

    /** Makes it a component's subgroup, whose stack leaves that component out. */
    CommunicatorFactory ownedBy(String component) {
        owner = component;
        settings = settings.without(component);
        return this;
    }

    /** Has a copy or a split count the parent's ranks by other means than a blocking collective. */
    CommunicatorFactory countedBy(Census census) {
        parentCensus = census;
        return this;
    }

    /** Requires an argument to be the same on all ranks of the new communicator. */
    CommunicatorFactory alike(String argument, String value) {
        arguments.put(argument, value);
        return this;
    }

    BaseCommunicator copy(Optional<Topology> topology) {
        return split(0, 0, topology);
    }

    BaseCommunicator split(int color, int key, Optional<Topology> topology) {
        return divide(color, key, topology)
                .orElseThrow(() -> new BadArgumentException("color", "no rank of the other group gave " + color + "."));
    }

    Optional<Communicator> create(Group group) {
        int key = placeIn(group);
        if (!old.isInter()) {
            alike("group", group.toString());
        }
        long color = key < 0 ? OUTSIDE : old.isInter() ? 0 : group.jobRanks()[0];
        Optional<BaseCommunicator> made = divide(color, key, Optional.empty());
        if (made.isPresent() && made.get().size() != group.size()) {
            made.get().close();
            throw new BadArgumentException("group", "is " + group + ", but some of those ranks gave another.");
        }
        return made.map(communicator -> communicator);
    }

    BaseCommunicator createGroup(Group group, int tag) {
        int place = placeIn(group);
        if (place < 0) {
            throw new BadArgumentException("group", "is " + group + ", without this rank. Only its members call this.");
        }
        if (tag < 0) {
            throw new BadArgumentException("tag", tag + " is negative.");
        }
        int[] jobRanks = group.jobRanks();
        int[] peers = Arrays.stream(jobRanks).map(old.matching()::peerOf).toArray();
        long[][] census = Census.over(new SubgroupAgreement(parent.engine, old, peers, tag), place, peers.length)
                .ofNumbers(matching.id());
        List<Seat> own = IntStream.range(0, peers.length)
                .mapToObj(member -> new Seat(jobRanks[member], census[member][CONTEXT]))
                .toList();
        return alike("group", group.toString()).build(own, List.of(), Optional.empty());
    }

    BaseCommunicator merge(boolean high) {
        long[][] census = parent.census().ofNumbers(matching.id(), high ? 1 : 0, 0);
        List<Seat> own = seats(census, 0, old.size());
        List<Seat> other = seats(census, old.size(), census.length);
        long order = census[0][COLOR] - census[old.size()][COLOR];
        boolean ownFirst =
                order == 0 ? own.getFirst().jobRank() < other.getFirst().jobRank() : order < 0;
        return build(ownFirst ? concat(own, other) : concat(other, own), List.of(), Optional.empty());
    }

    BaseCommunicator join(Introduction introduction) {
        long[][] census = parent.census().ofNumbers(matching.id());
        List<Seat> own = seats(census, 0, old.size());
        return build(own, introduction.otherGroup(own), Optional.empty());
    }

    /** Returns this rank's place in a group of the parent's ranks, or -1. */
    private int placeIn(Group group) {
        Group own = old.group(0, old.size());
        if (group.difference(own).size() > 0) {
            throw new BadArgumentException(
                    "group", "holds the job's ranks " + group.difference(own) + ", which the communicator lacks.");
        }
        return own.translate(old.rank(), group).orElse(-1);
    }

    @NotInlined
    private Optional<BaseCommunicator> divide(long color, int key, Optional<Topology> topology) {
        long[][] census = parentCensus.ofNumbers(matching.id(), color, key);
        List<Seat> own = sameColor(census, color, 0, old.size());
        List<Seat> other = sameColor(census, color, old.size(), census.length);
        return color == OUTSIDE || (old.isInter() && other.isEmpty())
                ? Optional.empty()
                : Optional.of(build(own, other, topology));
    }

    /** Returns those of some peers that gave a color, by their keys and then in their old order. */
    private List<Seat> sameColor(long[][] census, long color, int fromPeer, int toPeer) {
        long[] order = new long[toPeer - fromPeer];
        int count = 0;
        for (int peer = fromPeer; peer < toPeer; peer++) {
            if (census[peer][COLOR] == color) {
                order[count++] = census[peer][KEY] << Integer.SIZE | peer;
            }
        }
        Arrays.sort(order, 0, count);
        List<Seat> seats = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            seats.add(seat(census, (int) order[i]));
        }
        return seats;
    }

    private List<Seat> seats(long[][] census, int fromPeer, int toPeer) {
        return IntStream.range(fromPeer, toPeer)
                .mapToObj(peer -> seat(census, peer))
                .toList();
    }

    private Seat seat(long[][] census, int peer) {
        return new Seat(old.matching().jobRank(peer), census[peer][CONTEXT]);
    }

    @NotInlined
    private BaseCommunicator build(List<Seat> own, List<Seat> other, Optional<Topology> topology) {
        List<Seat> peers = concat(own, other);
        int[] jobRanks = new int[peers.size()];
        long[] ids = new long[peers.size()];
        for (int peer = 0; peer < ids.length; peer++) {
            jobRanks[peer] = peers.get(peer).jobRank();
            ids[peer] = peers.get(peer).matching();
        }
        matching.connect(jobRanks, ids, other.isEmpty() ? 0 : own.size());
        int rank = matching.peerOf(old.matching().jobRank(old.rank()));
        Names names = owner == null || old.isInter()
                ? Names.of("communicator " + matching.id())
                : old.names().subgroup(owner, member -> old.matching().peerOf(matching.jobRank(member)));
        // Only an intercommunicator can have peers that its parent lacks.
        boolean samePeers = other.isEmpty() && ids.length == old.matching().peers();
        Optional<Fabric.Common> common = samePeers ? old.common() : old.fabric().common(jobRanks);
        Members members = new Members(matching, rank, own.size(), topology, old.fabric(), names, common);
        BaseCommunicator child;
        if (topology.orElse(null) instanceof Grid grid) {
            alike("dimensions", Arrays.toString(grid.dimensions()));
            alike("periodic", Arrays.toString(grid.periodic()));
            child = new GridCommunicator(parent.all, members, grid);
        } else {
            child = other.isEmpty()
                    ? new Intracommunicator(parent.all, members)
                    : new TwoGroupCommunicator(parent.all, members);
        }
        if (failsWithParent) {
            parent.collectives.checkSound();
            parent.dependents.add(child);
        }
        built = true;
        try {
            child.assemble(settings, overrides, arguments, child.census());
        } catch (RankFailedException e) {
            // The news may have come from a peer, ahead of this rank's own. A revoke of the parent must still name it.
            if (failsWithParent) {
                parent.collectives.failPending(e);
            }
            throw e;
        } finally {
            parent.dependents.remove(child);
        }
        return child;
    }

    private static List<Seat> concat(List<Seat> first, List<Seat> second) {
        List<Seat> both = new ArrayList<>(first);
        both.addAll(second);
        return both;
    }
}
