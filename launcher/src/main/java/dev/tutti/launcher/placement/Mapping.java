package dev.tutti.launcher.placement;

import dev.tutti.launcher.UsageException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.ToIntFunction;

/** How ranks are assigned to hosts. */
public enum Mapping {
    /** Fill one host, and then the next. */
    SLOT,

    /** One rank to each host in turn. */
    NODE;

    /** Returns the name of each rank's host. Ranks beyond the slots are shared out evenly. */
    public List<String> place(int ranks, List<Node> nodes) {
        int[] counts = new int[nodes.size()];
        List<String> hosts = new ArrayList<>();
        for (int i = 0; this == SLOT && i < counts.length; i++) {
            counts[i] = Math.min(nodes.get(i).slots(), ranks - hosts.size());
            hosts.addAll(Collections.nCopies(counts[i], nodes.get(i).name()));
        }
        addRoundRobin(ranks, nodes, Node::slots, counts, hosts);
        addRoundRobin(ranks, nodes, node -> node.slots() == 0 ? 0 : node.maxSlots(), counts, hosts);
        if (hosts.size() < ranks) {
            throw new UsageException(
                    "-n " + ranks + ": the hosts' slots and max_slots allow only " + hosts.size() + " ranks.");
        }
        if (this == SLOT) {
            hosts.clear();
            for (int i = 0; i < counts.length; i++) {
                hosts.addAll(Collections.nCopies(counts[i], nodes.get(i).name()));
            }
        }
        return List.copyOf(hosts);
    }

    private static void addRoundRobin(
            int ranks, List<Node> nodes, ToIntFunction<Node> limit, int[] counts, List<String> hosts) {
        for (int before = -1; before < hosts.size(); ) {
            before = hosts.size();
            for (int i = 0; i < counts.length && hosts.size() < ranks; i++) {
                if (counts[i] < limit.applyAsInt(nodes.get(i))) {
                    counts[i]++;
                    hosts.add(nodes.get(i).name());
                }
            }
        }
    }
}
