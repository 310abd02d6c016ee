package dev.tutti.launcher.placement;

import dev.tutti.launcher.UsageException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The processors that a job may use on one machine, grouped into cores, caches, NUMA nodes and packages. Each kind is
 * in hwloc's logical order, in which the hardware threads of a core are neighbours, however Linux numbers them.
 */
public final class HostTopology {
    /** Prints what {@link #parse} reads. It needs only a shell, so another host answers without starting a JVM. */
    public static final List<String> COMMAND = List.of(
            "sh",
            "-c",
            "echo; echo count:$(getconf _NPROCESSORS_ONLN); grep -s Cpus_allowed_list /proc/self/status;"
                    + " cd /sys/devices/system 2>/dev/null && grep -sH . cpu/online node/node*/cpulist"
                    + " cpu/cpu*/topology/core_siblings_list cpu/cpu*/topology/thread_siblings_list"
                    + " cpu/cpu*/cache/index*/level cpu/cpu*/cache/index*/shared_cpu_list; true");

    /** For a host that nobody has had to ask. */
    static final HostTopology UNKNOWN = new HostTopology(Map.of(), CpuList.parse("0"), false);

    /** Asks hosts for their topologies. */
    public interface Source {
        /** Returns one for each host, and the same instance for all names of one machine. */
        Map<String, HostTopology> of(Collection<String> hosts) throws IOException, InterruptedException;
    }

    private final Map<Resource, List<BitSet>> objects = new EnumMap<>(Resource.class);
    private final boolean canBind;

    /** A kind that the host does not report counts as one object, except that each processor is then a core. */
    private HostTopology(Map<Resource, List<BitSet>> reported, BitSet allowed, boolean canBind) {
        this.canBind = canBind;
        Map<Resource, int[]> groups = new EnumMap<>(Resource.class);
        Comparator<Integer> logicalOrder = (_, _) -> 0;
        for (Resource resource : Resource.values()) {
            int[] group = groups(reported.getOrDefault(resource, List.of()), allowed, resource);
            groups.put(resource, group);
            logicalOrder = logicalOrder.thenComparingInt(processor -> group[processor]);
        }
        List<Integer> processors = allowed.stream().boxed().sorted(logicalOrder).toList();
        groups.forEach((resource, group) -> {
            Map<Integer, BitSet> members = new LinkedHashMap<>();
            for (int processor : processors) {
                members.computeIfAbsent(group[processor], _ -> new BitSet()).set(processor);
            }
            objects.put(resource, List.copyOf(members.values()));
        });
    }

    /** Returns, for each processor, a number that it shares with the others of its object. */
    private static int[] groups(List<BitSet> reported, BitSet allowed, Resource resource) {
        int[] group = new int[allowed.length()];
        allowed.stream().forEach(each -> group[each] = resource.compareTo(Resource.CORE) >= 0 ? each : -1);
        for (BitSet object : reported) {
            object.stream().filter(allowed::get).forEach(each -> group[each] = object.nextSetBit(0));
        }
        return group;
    }

    /** Reads the output of {@link #COMMAND}, and skips whatever a login script has printed. */
    public static HostTopology parse(String output) {
        Map<String, String> files = new HashMap<>();
        for (String line : output.lines().toList()) {
            String[] parts = line.split(":", 2);
            if (parts.length == 2 && !parts[1].isBlank()) {
                files.put(parts[0], parts[1].strip());
            }
        }
        String affinity = files.get("Cpus_allowed_list");
        BitSet allowed = new BitSet();
        if (affinity != null) {
            allowed.or(CpuList.parse(affinity));
            allowed.and(CpuList.parse(files.getOrDefault("cpu/online", affinity)));
        } else if (files.getOrDefault("count", "").matches("\\d{1,4}")) {
            allowed.set(0, Integer.parseInt(files.get("count")));
        }
        if (allowed.isEmpty()) {
            throw new UsageException("it names no processor.");
        }
        Map<Resource, List<BitSet>> reported = new EnumMap<>(Resource.class);
        files.forEach((file, value) -> {
            int name = file.lastIndexOf('/') + 1;
            String kind = switch (file.substring(name)) {
                case "core_siblings_list" -> "package";
                case "cpulist" -> "numa";
                case "shared_cpu_list" -> "l" + files.get(file.substring(0, name) + "level") + "cache";
                case "thread_siblings_list" -> "core";
                default -> "";
            };
            if (Resource.KEYWORDS.contains(kind)) {
                reported.computeIfAbsent(Resource.named(kind), _ -> new ArrayList<>())
                        .add(CpuList.parse(value));
            }
        });
        return new HostTopology(reported, allowed, affinity != null);
    }

    /** Returns whether the host runs Linux, which is where ranks can be bound. */
    boolean canBind() {
        return canBind;
    }

    /** Returns the processors of each object of a kind. */
    List<BitSet> objects(Resource resource) {
        return Objects.requireNonNull(objects.get(resource));
    }

    BitSet all() {
        return objects(Resource.NODE).getFirst();
    }

    /** Returns which objects of a kind hold any of these processors. */
    BitSet indexes(Resource resource, BitSet processors) {
        List<BitSet> candidates = objects(resource);
        BitSet indexes = new BitSet();
        for (int i = 0; i < candidates.size(); i++) {
            indexes.set(i, candidates.get(i).intersects(processors));
        }
        return indexes;
    }

    /** Returns the processors of some objects of a kind. */
    BitSet processors(Resource resource, BitSet indexes) {
        BitSet processors = new BitSet();
        indexes.stream().forEach(index -> processors.or(objects(resource).get(index)));
        return processors;
    }
}
