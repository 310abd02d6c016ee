package dev.tutti.launcher.placement;

import dev.tutti.Rendezvous;
import dev.tutti.launcher.UsageException;
import dev.tutti.launcher.placement.Mapping.Qualifier;
import dev.tutti.launcher.placement.Mapping.Quota;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Deals one program's processes to its hosts, on which earlier programs may have taken slots. */
final class Mapper {
    private final Mapping mapping;
    private final Placement.Request request;
    private final List<MappedHost> hosts;
    private final int[] free;
    private final int[] counts;
    private final List<MappedProcess> processes = new ArrayList<>();

    /** @param hosts one for each of the request's nodes */
    Mapper(Mapping mapping, Placement.Request request, List<MappedHost> hosts) {
        this.mapping = mapping;
        this.request = request;
        this.hosts = hosts;
        counts = new int[hosts.size()];
        free = new int[hosts.size()];
        for (int i = 0; i < free.length; i++) {
            MappedHost host = hosts.get(i);
            free[i] = Math.clamp(
                    host.node.slots() - host.ranks, 0, request.nodes().get(i).slots());
        }
    }

    /** Returns the processes in the order that they were dealt. */
    List<MappedProcess> map() {
        IntUnaryOperator share = mapping.hasQuota() ? this::quota : this::slotsWithProcessors;
        int ranks = ranks(request.ranks(), sum(share));
        boolean lenient = mapping.has(Qualifier.WRAP) || mapping.hasQuota() || !request.strict();
        boolean mayExceed =
                mapping.has(Qualifier.OVERSUBSCRIBE) || (lenient && !mapping.has(Qualifier.NOOVERSUBSCRIBE));
        if (ranks > sum(i -> free[i]) && !mayExceed) {
            throw new UsageException("-n " + ranks + ": the hosts have only " + sum(i -> free[i])
                    + " slots free. Give them more, as in --host node1:4, or add --oversubscribe.");
        }
        IntUnaryOperator most = i -> mayExceed ? mostRanks(i) : free[i];
        if (mapping.has(Qualifier.WRAP)) {
            deal(ranks, most, i -> mapping.byNode() ? 1 : Math.max(1, share.applyAsInt(i)));
        } else if (mapping.hasQuota()) {
            if (ranks > sum(share)) {
                throw new UsageException("-n " + ranks + ": --map-by ppr, or the -N that stands for it, places only "
                        + sum(share) + " ranks on these hosts. Raise its number, or name more hosts.");
            }
            deal(ranks, i -> Math.min(quota(i), most.applyAsInt(i)), this::turn);
        } else {

            deal(ranks, share, this::turn);
            deal(ranks, i -> free[i], this::turn);
            deal(ranks, most, _ -> 1);
        }
        if (processes.size() < ranks) {
            throw new UsageException(
                    "-n " + ranks + ": the hosts' slots and max_slots allow only " + processes.size() + " ranks.");
        }
        for (int i = 0; i < counts.length; i++) {
            MappedHost host = hosts.get(i);
            host.ranks += counts[i];
            if (host.ranks > Node.MOST_RANKS) {
                throw new UsageException(host.ranks + " ranks on " + host.node.name() + ": one host runs from 1 to "
                        + Node.MOST_RANKS + " ranks.");
            }
        }
        return processes;
    }

    private int ranks(@Nullable Integer asked, long byDefault) {
        long ranks = asked == null ? byDefault : asked;
        int most = hosts.size() == 1 ? Node.MOST_RANKS : Rendezvous.MAX_SIZE;
        if (ranks < 1 || ranks > most) {
            throw new UsageException((asked == null ? "the hosts have " + ranks + " slots" : "-n " + ranks) + ": "
                    + (hosts.size() == 1 ? "one host runs" : "a job has") + " from 1 to " + most + " ranks.");
        }
        return (int) ranks;
    }

    /** Goes round the hosts, and gives each up to its turn's worth, until all are at their limits. */
    private void deal(int ranks, IntUnaryOperator limit, IntUnaryOperator turn) {
        for (int before = -1; before < processes.size(); ) {
            before = processes.size();
            for (int i = 0; i < counts.length; i++) {
                int room = Math.min(limit.applyAsInt(i) - counts[i], ranks - processes.size());
                for (int left = Math.min(room, turn.applyAsInt(i)); left > 0; left--) {
                    counts[i]++;
                    processes.add(new MappedProcess(hosts.get(i)));
                }
            }
        }
    }

    /** Returns how many ranks a host gets before it is the next one's turn. */
    private int turn(int host) {
        if (mapping.byNode()) {
            return 1;
        }
        return mapping.has(Qualifier.SPAN) ? count(host, mapping.resource()) : Integer.MAX_VALUE;
    }

    private int quota(int host) {
        Quota quota = mapping.quota();
        return quota == null || mostRanks(host) == 0 ? 0 : quota.ranks() * count(host, quota.resource());
    }

    /** Returns a host's free slots, or fewer if it lacks the processors to give each of them its {@code PE=n}. */
    private int slotsWithProcessors(int host) {
        if (mapping.cpusPerRank() == 0) {
            return free[host];
        }
        int fitting = Math.max(1, count(host, mapping.cpu()) / mapping.cpusPerRank());
        return Math.clamp(fitting - hosts.get(host).ranks, 0, free[host]);
    }

    /** Returns how many ranks a host takes when it is oversubscribed. */
    private int mostRanks(int host) {
        Node node = request.nodes().get(host);
        return node.slots() == 0 ? 0 : Math.max(0, node.maxSlots() - hosts.get(host).ranks);
    }

    private int count(int host, Resource resource) {
        return hosts.get(host).topology.objects(resource).size();
    }

    private long sum(IntUnaryOperator ofHost) {
        long sum = 0;
        for (int i = 0; i < free.length; i++) {
            sum += ofHost.applyAsInt(i);
        }
        return sum;
    }
}
