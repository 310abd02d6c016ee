package dev.tutti.runtime.creation;

import dev.tutti.BadArgumentException;
import dev.tutti.Grid;
import dev.tutti.Group;
import dev.tutti.RankFailedException;
import dev.tutti.Topology;
import dev.tutti.TuttiException;
import dev.tutti.jit.NotInlined;
import dev.tutti.runtime.collective.InternalAllgather;
import dev.tutti.runtime.group.DisplayNames;
import dev.tutti.runtime.group.Members;
import dev.tutti.runtime.group.TransportMap;
import dev.tutti.runtime.messaging.MatchingContext;
import dev.tutti.runtime.module.ModuleHost;
import dev.tutti.runtime.registry.CommunicatorState;
import dev.tutti.runtime.registry.StackSettings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes one communicator from another. The ranks first gather who is in it, in which order, and each one's context id.
 * They then build its stack. An instance serves one call.
 */
public final class CommunicatorFactory {
    /** A rank of the new communicator, with its context id for it. */
    record Member(int jobRank, long contextId) {}

    /** The color of a rank that joins no new communicator. */
    private static final long UNDEFINED = Long.MIN_VALUE;

    /** The index of the context id among the numbers that each rank gives. The color and the key follow it. */
    private static final int CONTEXT = 0;

    private static final int COLOR = 1;
    private static final int KEY = 2;

    private final ModuleHost host;
    private final CommunicatorState parent;
    private final Members old;
    private final MatchingContext matching;
    private final Map<String, String> arguments = new LinkedHashMap<>();
    private InternalAllgather parentAllgather;
    private StackSettings settings;
    private Map<String, String> overrides = Map.of();
    private @Nullable String owner;
    private @Nullable String name;
    private boolean failsWithParent = true;
    private boolean built;

    private CommunicatorFactory(ModuleHost host, CommunicatorState parent) {
        this.host = host;
        this.parent = parent;
        old = parent.members();
        parentAllgather = parent.allgather();
        settings = parent.settings();
        matching = parent.registry().messages().openContext();
    }

    /** Runs a recipe under the engine's lock, and frees the new matching context if it makes no communicator. */
    public static <T> T of(ModuleHost host, CommunicatorState parent, Function<CommunicatorFactory, T> recipe) {
        parent.engine().enter();
        try {
            parent.checkUsable();
            return ofFailed(host, parent, recipe);
        } finally {
            parent.engine().exit();
        }
    }

    /**
     * As {@link #of}, for a parent that may have failed, so the recipe must not use its collectives. The caller holds
     * the lock.
     */
    public static <T> T ofFailed(ModuleHost host, CommunicatorState parent, Function<CommunicatorFactory, T> recipe) {
        CommunicatorFactory child = new CommunicatorFactory(host, parent);
        try {
            return recipe.apply(child);
        } finally {
            if (!child.built) {
                child.matching.close();
            }
        }
    }

    /** Returns this rank's context id for the new communicator. */
    public long contextId() {
        return matching.id();
    }

    /** Makes the communicator of the peers that have given a context id. The entries of all others are negative. */
    public CommunicatorState ofSurvivors(long[] contextIds) {
        List<Member> own = new ArrayList<>();
        List<Member> other = new ArrayList<>();
        for (int peer = 0; peer < contextIds.length; peer++) {
            if (contextIds[peer] >= 0) {
                (peer < old.size() ? own : other).add(new Member(old.matching().jobRank(peer), contextIds[peer]));
            }
        }
        if (old.isInter() && other.isEmpty()) {
            throw new TuttiException("No rank of the other group is left to shrink " + old.name() + " to.");
        }
        failsWithParent = false;
        return build(own, other, Optional.empty());
    }

    public CommunicatorFactory with(Map<String, String> parameters) {
        overrides = parameters;
        return this;
    }

    /** Makes it a component's subgroup, whose stack leaves that component out. */
    public CommunicatorFactory ownedBy(String component) {
        owner = component;
        settings = settings.without(component);
        return this;
    }

    /** Says what messages call it. */
    public CommunicatorFactory named(String displayName) {
        name = displayName;
        return this;
    }

    /** Makes a copy or a split use this allgather, and not a blocking collective of the parent. */
    public CommunicatorFactory gatheringBy(InternalAllgather allgather) {
        parentAllgather = allgather;
        return this;
    }

    /** Requires an argument to be the same on all ranks of the new communicator. */
    public CommunicatorFactory requireEqual(String argument, String value) {
        arguments.put(argument, value);
        return this;
    }

    public CommunicatorState copy(Optional<Topology> topology) {
        return split(0, 0, topology);
    }

    public CommunicatorState split(int color, int key, Optional<Topology> topology) {
        return divide(color, key, topology)
                .orElseThrow(() -> new BadArgumentException("color", "no rank of the other group gave " + color + "."));
    }

    public Optional<CommunicatorState> create(Group group) {
        int key = placeIn(group);
        int[] jobRanks = ranksOf(group);
        if (!old.isInter()) {
            requireEqual("group", Arrays.toString(jobRanks));
        }
        long color = key < 0 ? UNDEFINED : old.isInter() ? 0 : jobRanks[0];
        Optional<CommunicatorState> made = divide(color, key, Optional.empty());
        if (made.isPresent() && made.get().members().size() != group.size()) {
            made.get().close();
            throw new BadArgumentException("group", "is " + group + ", but some of those ranks gave another.");
        }
        return made;
    }

    public CommunicatorState createGroup(Group group, int tag) {
        int place = placeIn(group);
        if (place < 0) {
            throw new BadArgumentException("group", "is " + group + ", without this rank. Only its members call this.");
        }
        if (tag < 0) {
            throw new BadArgumentException("tag", tag + " is negative.");
        }
        int[] jobRanks = ranksOf(group);
        int[] peers = Arrays.stream(jobRanks).map(old.matching()::peerOf).toArray();
        long[][] gathered = InternalAllgather.over(
                        new SubgroupAgreement(parent.engine(), old, peers, tag), place, peers.length)
                .ofNumbers(matching.id());
        List<Member> own = IntStream.range(0, peers.length)
                .mapToObj(member -> new Member(jobRanks[member], gathered[member][CONTEXT]))
                .toList();
        return requireEqual("group", Arrays.toString(jobRanks)).build(own, List.of(), Optional.empty());
    }

    public CommunicatorState merge(boolean high) {
        long[][] gathered = parent.allgather().ofNumbers(matching.id(), high ? 1 : 0, 0);
        List<Member> own = members(gathered, 0, old.size());
        List<Member> other = members(gathered, old.size(), gathered.length);
        long order = gathered[0][COLOR] - gathered[old.size()][COLOR];
        boolean ownFirst =
                order == 0 ? own.getFirst().jobRank() < other.getFirst().jobRank() : order < 0;
        return build(ownFirst ? concat(own, other) : concat(other, own), List.of(), Optional.empty());
    }

    /** Makes an intercommunicator between the parent's first ranks and the rest. */
    public CommunicatorState twoGroups(int firstGroup) {
        long[][] gathered = parent.allgather().ofNumbers(matching.id());
        List<Member> first = members(gathered, 0, firstGroup);
        List<Member> rest = members(gathered, firstGroup, gathered.length);
        return old.rank() < firstGroup ? build(first, rest, Optional.empty()) : build(rest, first, Optional.empty());
    }

    /** Returns nothing if the other group is in another domain. */
    public Optional<CommunicatorState> intercommunicator(LeaderExchange leaders) {
        long[][] gathered = parent.allgather().ofNumbers(matching.id());
        List<Member> own = members(gathered, 0, old.size());
        return leaders.otherGroup(own).map(other -> build(own, other, Optional.empty()));
    }

    /** Returns the ranks in the domain of a group's members. Unlike their numbers, these are the same on all ranks. */
    private int[] ranksOf(Group group) {
        return Arrays.stream(group.jobRanks()).map(matching.numbers()::rankOf).toArray();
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
    private Optional<CommunicatorState> divide(long color, int key, Optional<Topology> topology) {
        long[][] gathered = parentAllgather.ofNumbers(matching.id(), color, key);
        List<Member> own = sameColor(gathered, color, 0, old.size());
        List<Member> other = sameColor(gathered, color, old.size(), gathered.length);
        return color == UNDEFINED || (old.isInter() && other.isEmpty())
                ? Optional.empty()
                : Optional.of(build(own, other, topology));
    }

    /** Returns those of some peers that gave a color, by their keys and then in their old order. */
    private List<Member> sameColor(long[][] gathered, long color, int fromPeer, int toPeer) {
        long[] order = new long[toPeer - fromPeer];
        int count = 0;
        for (int peer = fromPeer; peer < toPeer; peer++) {
            if (gathered[peer][COLOR] == color) {
                order[count++] = gathered[peer][KEY] << Integer.SIZE | peer;
            }
        }
        Arrays.sort(order, 0, count);
        List<Member> members = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            members.add(member(gathered, (int) order[i]));
        }
        return members;
    }

    private List<Member> members(long[][] gathered, int fromPeer, int toPeer) {
        return IntStream.range(fromPeer, toPeer)
                .mapToObj(peer -> member(gathered, peer))
                .toList();
    }

    private Member member(long[][] gathered, int peer) {
        return new Member(old.matching().jobRank(peer), gathered[peer][CONTEXT]);
    }

    @NotInlined
    private CommunicatorState build(List<Member> own, List<Member> other, Optional<Topology> topology) {
        List<Member> peers = concat(own, other);
        int[] jobRanks = new int[peers.size()];
        long[] ids = new long[peers.size()];
        for (int peer = 0; peer < ids.length; peer++) {
            jobRanks[peer] = peers.get(peer).jobRank();
            ids[peer] = peers.get(peer).contextId();
        }
        matching.connect(jobRanks, ids, other.isEmpty() ? 0 : own.size());
        int rank = matching.peerOf(old.matching().jobRank(old.rank()));
        DisplayNames names = owner == null || old.isInter()
                ? DisplayNames.of(old.names().domain(), name != null ? name : "communicator " + matching.id())
                : old.names().subgroup(owner, member -> old.matching().peerOf(matching.jobRank(member)));
        // Only an intercommunicator can have peers that its parent lacks.
        boolean samePeers = other.isEmpty() && ids.length == old.matching().peers();
        Optional<TransportMap.CommonTransport> common =
                samePeers ? old.common() : old.transports().common(jobRanks);
        Members members = new Members(matching, rank, own.size(), topology, old.transports(), names, common);
        CommunicatorState child = new CommunicatorState(parent.registry(), members);
        if (topology.orElse(null) instanceof Grid grid) {
            requireEqual("dimensions", Arrays.toString(grid.dimensions()));
            requireEqual("periodic", Arrays.toString(grid.periodic()));
        }
        if (failsWithParent) {
            parent.collectives().checkNotFailed();
            parent.collectives().addDependent(child.collectives());
        }
        built = true;
        try {
            new StackBuilder(host, child).build(settings, overrides, arguments, child.allgather());
        } catch (RankFailedException e) {
            // A peer may have reported the death before this rank noticed it. A revoke of the parent must still name
            // it.
            if (failsWithParent) {
                parent.collectives().failPending(e);
            }
            throw e;
        } finally {
            parent.collectives().removeDependent(child.collectives());
        }
        return child;
    }

    private static List<Member> concat(List<Member> first, List<Member> second) {
        List<Member> both = new ArrayList<>(first);
        both.addAll(second);
        return both;
    }
}
