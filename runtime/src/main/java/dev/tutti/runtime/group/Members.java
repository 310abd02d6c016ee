package dev.tutti.runtime.group;

import dev.tutti.BadArgumentException;
import dev.tutti.Group;
import dev.tutti.Topology;
import dev.tutti.coll.Membership;
import dev.tutti.runtime.messaging.MatchingContext;
import dev.tutti.runtime.progress.WaitDependency;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Who is in a communicator. The matching context's peers are this rank's group, and then any remote group.
 *
 * @param common the transport between all pairs of peers, if there is one
 */
public record Members(
        MatchingContext matching,
        int rank,
        int size,
        Optional<Topology> topology,
        TransportMap transports,
        DisplayNames names,
        Optional<TransportMap.CommonTransport> common)
        implements Membership {
    /** Returns the communicator's name in error messages. */
    public String name() {
        return names.communicator();
    }

    @Override
    public int remoteSize() {
        return matching.peers() - size;
    }

    @Override
    public String host(int member) {
        if (member < 0 || member >= size) {
            throw new BadArgumentException("rank", member + " is not from 0 to " + (size - 1) + ".");
        }
        return hosts().get(matching.jobRank(member));
    }

    @Override
    public int jobRank(int member) {
        return matching.jobRank(member);
    }

    /** Returns a member's number in the job, by which the program knows it. */
    public int number(int member) {
        return matching.number(member);
    }

    @Override
    public Set<String> attributes() {
        return common.isEmpty() ? Set.of() : common.get().attributes();
    }

    /** Returns a service of the transport that connects all pairs of peers. */
    public <T> Optional<T> service(Class<T> type) {
        return common.isEmpty() ? Optional.empty() : common.get().transport().service(type);
    }

    /** Returns the hosts by rank in the job. */
    public List<String> hosts() {
        return transports.hosts();
    }

    public boolean isWorld() {
        return matching.id() == 0;
    }

    /**
     * Returns a name that is the same on all members. Context ids differ by rank, so it uses that of the lowest rank.
     */
    public String commonName() {
        int lowest = matching.lowestPeer();
        String name = isWorld()
                ? "world"
                : "communicator " + matching.idAt(lowest) + " of rank "
                        + matching.numbers().name(matching.jobRank(lowest));
        return matching.numbers().isFirstDomain() ? name : name + " in " + names.domain();
    }

    public boolean isInter() {
        return remoteSize() > 0;
    }

    /** Returns the peer that the program's rank 0 stands for, as a source or a destination. */
    public int firstTarget() {
        return isInter() ? size : 0;
    }

    /** Returns what a send to one of the program's ranks waits for, or a receive from one or from any. */
    public WaitDependency dependency(WaitDependency.Kind kind, int target, int tag) {
        List<Integer> ranks = target < 0 ? List.of() : List.of(matching.jobRank(firstTarget() + target));
        return new WaitDependency(kind, matching.commonId(), tag, ranks);
    }

    public int sourceOf(int jobRank) {
        return matching.peerOf(jobRank) - firstTarget();
    }

    public Group group(int fromPeer, int toPeer) {
        return Group.of(IntStream.range(fromPeer, toPeer).map(matching::number).toArray());
    }
}
