package dev.tutti.launcher.placement;

import dev.tutti.launcher.placement.Mapping.Quota;
import java.util.BitSet;
import java.util.List;
import java.util.Set;

/** Gives the processes of one machine their processors: first the objects that they are mapped to, then the bindings. */
final class Binder {
    private final HostTopology topology;
    private final Mapping mapping;
    private final Binding binding;
    private final List<MappedProcess> processes;

    /** @param processes all of the machine's, as they were mapped */
    Binder(HostTopology topology, Mapping mapping, Binding binding, List<MappedProcess> processes) {
        this.topology = topology;
        this.mapping = mapping;
        this.binding = binding;
        this.processes = processes;
    }

    /** Adds to {@code ignored} what the machine cannot do. */
    void bind(Set<String> ignored) {
        map();
        String host = processes.getFirst().host.node.name();
        if (binding.resource() == Resource.NODE) {
            return;
        } else if (!topology.canBind()) {
            ignored.add("the binding of ranks on " + host + ", which needs Linux");
        } else if (binding.resource() == Resource.CORE && !mapping.needsTopology() && !mapping.hasQuota()) {
            divideProcessors();
        } else {
            boolean several = mapping.cpusPerRank() > 0 && binding.resource().compareTo(Resource.CORE) >= 0;
            Resource resource = several && mapping.cpu() == Resource.HWTHREAD ? Resource.HWTHREAD : binding.resource();
            int wanted = several ? mapping.cpusPerRank() : 1;
            Loads loads = new Loads(resource, several ? 1 : Math.max(1, mapping.cpusPerRank()));
            for (MappedProcess process : processes) {
                BitSet candidates = topology.indexes(resource, process.processors);
                if (candidates.cardinality() < wanted) {
                    ignored.add("PE=" + wanted + " on " + host + ", where a rank can have only "
                            + candidates.cardinality());
                }
                process.processors = topology.processors(resource, loads.take(candidates, wanted));
            }
        }
    }

    /** Returns whether the ranks are to be kept on the processors that they now have. */
    boolean binds() {
        boolean crowded = (long) processes.size() * Math.max(1, mapping.cpusPerRank())
                > topology.all().cardinality();
        return binding.resource() != Resource.NODE && topology.canBind() && !(binding.implied() && crowded);
    }

    private void map() {
        Resource resource = mapping.resource();
        List<BitSet> objects = topology.objects(resource);
        BitSet every = topology.indexes(resource, topology.all());
        Loads loads = new Loads(resource, Math.max(1, mapping.cpusPerRank()));
        Quota quota = mapping.quota();
        for (int i = 0; i < processes.size(); i++) {
            int object = quota != null && quota.resource() == resource
                    ? i / quota.ranks() % objects.size()
                    : loads.take(every, 1).nextSetBit(0);
            processes.get(i).processors = objects.get(object);
        }
    }

    /** A JVM has compiler and collector threads too, so a plain {@code --bind-to core} leaves no core unused. */
    private void divideProcessors() {
        int count = topology.objects(Resource.HWTHREAD).size();
        for (int i = 0; i < processes.size(); i++) {
            int from = i * count / processes.size();
            BitSet share = new BitSet();
            share.set(from, Math.max(from + 1, (i + 1) * count / processes.size()));
            processes.get(i).processors = topology.processors(Resource.HWTHREAD, share);
        }
    }

    /** How many processes each object of a kind has been given. */
    private final class Loads {
        private final int[] counts;
        private final int[] capacities;

        /** @param cpus how many a process takes up */
        Loads(Resource resource, int cpus) {
            capacities = topology.objects(resource).stream()
                    .mapToInt(object ->
                            Math.max(1, topology.indexes(mapping.cpu(), object).cardinality() / cpus))
                    .toArray();
            counts = new int[capacities.length];
        }

        /** Takes objects round-robin, and passes over a full one while another has room. */
        BitSet take(BitSet candidates, int wanted) {
            BitSet taken = new BitSet();
            for (int left = Math.min(wanted, candidates.cardinality()); left > 0; left--) {
                int best = -1;
                for (int i = candidates.nextSetBit(0); i >= 0; i = candidates.nextSetBit(i + 1)) {
                    if (!taken.get(i) && (best < 0 || isEmptier(i, best))) {
                        best = i;
                    }
                }
                taken.set(best);
                counts[best]++;
            }
            return taken;
        }

        private boolean isEmptier(int one, int other) {
            int overloads = Integer.compare(counts[one] / capacities[one], counts[other] / capacities[other]);
            return overloads == 0 ? counts[one] < counts[other] : overloads < 0;
        }
    }
}
