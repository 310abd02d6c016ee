package dev.tutti.launcher.placement;

import dev.tutti.Rendezvous;
import dev.tutti.launcher.UsageException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where each rank of a job runs, found as by mpirun: its processes are mapped, then bound, and then ranked. */
public final class Placement {
    /**
     * One program's part.
     *
     * @param ranks null for as many as fit
     * @param strict whether it takes {@code --oversubscribe} to exceed the slots
     */
    public record Request(@Nullable Integer ranks, List<Node> nodes, boolean strict) {}

    private final Map<String, MappedHost> hosts = new LinkedHashMap<>();
    private final List<MappedProcess> byRank = new ArrayList<>();
    private final List<Integer> sizes = new ArrayList<>();
    private final Set<String> ignored = new LinkedHashSet<>();

    /**
     * @param nodes all hosts of the requests, with the slots that these share
     * @param topologies asked only if the mapping or the binding needs it
     */
    public Placement(
            List<Node> nodes,
            List<Request> requests,
            Mapping mapping,
            Binding binding,
            RankOrder ranking,
            HostTopology.Source topologies)
            throws IOException, InterruptedException {
        for (Node node : nodes) {
            hosts.put(node.key(), new MappedHost(node));
        }
        if (mapping.needsTopology()) {
            ask(
                    topologies,
                    hosts.values().stream()
                            .filter(host -> host.node.slots() > 0)
                            .toList());
        }
        List<List<MappedProcess>> programs = new ArrayList<>();
        List<MappedProcess> all = new ArrayList<>();
        for (Request request : requests) {
            List<MappedHost> own = new ArrayList<>();
            for (Node node : request.nodes()) {
                own.add(Objects.requireNonNull(hosts.get(node.key())));
            }
            programs.add(new Mapper(mapping, request, own).map());
            all.addAll(programs.getLast());
        }
        if (all.size() > Rendezvous.MAX_SIZE) {
            throw new UsageException(all.size() + " ranks in all: a job has at most " + Rendezvous.MAX_SIZE + ".");
        }
        if (!mapping.needsTopology() && binding.resource() != Resource.NODE) {
            ask(
                    topologies,
                    hosts.values().stream().filter(host -> host.ranks > 0).toList());
        }
        List<MappedProcess> unbound =
                mapping.needsTopology() || binding.resource() != Resource.NODE ? bind(all, mapping, binding) : all;
        for (List<MappedProcess> program : programs) {
            byRank.addAll(ranking.sort(program));
            sizes.add(program.size());
        }
        for (MappedProcess process : unbound) {
            process.processors = new BitSet();
        }
    }

    private static void ask(HostTopology.Source source, Collection<MappedHost> hosts)
            throws IOException, InterruptedException {
        Map<String, HostTopology> answers =
                source.of(hosts.stream().map(host -> host.node.name()).toList());
        for (MappedHost host : hosts) {
            host.topology = Objects.requireNonNull(answers.get(host.node.name()));
        }
    }

    /** Returns the processes that are only mapped to their processors, and may leave them. */
    private List<MappedProcess> bind(List<MappedProcess> all, Mapping mapping, Binding binding) {
        Map<HostTopology, List<MappedProcess>> machines = new LinkedHashMap<>();
        for (MappedProcess process : all) {
            machines.computeIfAbsent(process.host.topology, _ -> new ArrayList<>())
                    .add(process);
        }
        List<MappedProcess> unbound = new ArrayList<>();
        machines.forEach((topology, processes) -> {
            Binder binder = new Binder(topology, mapping, binding, processes);
            binder.bind(ignored);
            if (!binder.binds()) {
                unbound.addAll(processes);
            }
        });
        return unbound;
    }

    /** Returns the number of ranks of each request. */
    public List<Integer> sizes() {
        return List.copyOf(sizes);
    }

    /** Returns each rank's host. */
    public List<String> hosts() {
        return byRank.stream().map(process -> process.host.node.name()).toList();
    }

    /** Returns, as a {@link CpuList}, the processors that each rank is bound to; nothing for one that may move. */
    public List<String> bindings() {
        return byRank.stream()
                .map(process -> CpuList.format(process.processors))
                .toList();
    }

    /** Returns what was asked for, and that a host cannot do. */
    public List<String> ignored() {
        return List.copyOf(ignored);
    }

    /** Returns a line for {@code --report-bindings}. */
    public String describe(int rank) {
        MappedProcess process = byRank.get(rank);
        String start = "rank " + rank + " on " + process.host.node.name();
        if (process.processors.isEmpty()) {
            return start + " is not bound";
        }
        HostTopology topology = process.host.topology;
        return start + " is bound to package " + CpuList.format(topology.indexes(Resource.PACKAGE, process.processors))
                + ", core " + CpuList.format(topology.indexes(Resource.CORE, process.processors))
                + " (processor " + CpuList.format(process.processors) + ")";
    }
}
