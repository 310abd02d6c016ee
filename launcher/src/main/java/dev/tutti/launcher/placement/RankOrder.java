package dev.tutti.launcher.placement;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What {@code --rank-by} says: the order in which a program's processes get their ranks, once they have been placed.
 *
 * @param resource what the order goes by
 */
public record RankOrder(Resource resource, Order order) {
    enum Order {
        /** As they were mapped. */
        MAPPED,
        /** Host by host, and there all processes of one resource before those of the next. */
        FILL,
        /** Host by host, and there one process of each resource in turn. */
        ROUND_ROBIN,
        /** One process of each resource of all hosts in turn. */
        SPAN
    }

    private static final RankOrder BY_SLOT = new RankOrder(Resource.NODE, Order.FILL);

    /** Without the option, ranks follow the mapping. */
    public static RankOrder parse(@Nullable String text, Mapping mapping) {
        if (text == null) {
            boolean interleaved =
                    mapping.byNode() || mapping.has(Mapping.Qualifier.SPAN) || mapping.has(Mapping.Qualifier.WRAP);
            return interleaved ? new RankOrder(Resource.NODE, Order.MAPPED) : BY_SLOT;
        }
        Directive words = new Directive("--rank-by", text);
        String first = words.resourceOr("slot", "fill", "span");
        RankOrder ranking = switch (first) {
            case "slot" -> BY_SLOT;
            case "node" -> new RankOrder(Resource.NODE, Order.SPAN);
            case "fill" -> new RankOrder(mapping.resource(), Order.FILL);
            case "span" -> new RankOrder(mapping.resource(), Order.SPAN);
            // In order across the host, also where ranks are bound to more than one core.
            case "core", "hwthread" -> new RankOrder(Resource.named(first), Order.FILL);
            default -> new RankOrder(Resource.named(first), Order.ROUND_ROBIN);
        };
        while (words.hasNext()) {
            boolean span = words.keyword(List.of("span", "fill")).equals("span");
            ranking = new RankOrder(ranking.resource, span ? Order.SPAN : Order.FILL);
        }
        return ranking;
    }

    /** Takes one program's processes as they were mapped, and returns them in the order of their ranks. */
    List<MappedProcess> sort(List<MappedProcess> mapped) {
        record Key(MappedProcess process, int host, int object, int turn) {}
        Map<List<Integer>, Integer> turns = new HashMap<>();
        Map<MappedHost, Integer> hosts = new HashMap<>();
        List<Key> keys = new ArrayList<>();
        for (MappedProcess process : mapped) {
            int host = hosts.computeIfAbsent(process.host, _ -> hosts.size());
            int object = process.indexOf(resource);
            keys.add(new Key(process, host, object, turns.merge(List.of(host, object), 1, Integer::sum)));
        }
        Comparator<Key> byHost = Comparator.comparingInt(Key::host);
        switch (order) {
            case MAPPED -> {}
            case FILL -> keys.sort(byHost.thenComparingInt(Key::object));
            case ROUND_ROBIN -> keys.sort(byHost.thenComparingInt(Key::turn).thenComparingInt(Key::object));
            case SPAN ->
                keys.sort(
                        Comparator.comparingInt(Key::turn).thenComparing(byHost).thenComparingInt(Key::object));
        }
        return keys.stream().map(Key::process).toList();
    }
}
