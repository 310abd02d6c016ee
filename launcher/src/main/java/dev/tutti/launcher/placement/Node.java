package dev.tutti.launcher.placement;

import dev.tutti.Rendezvous;
import dev.tutti.launcher.UsageException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A host, and how many ranks it takes.
 *
 * @param name as ssh takes it, perhaps after {@code user@}
 * @param slots its share of a job, or {@link #CORES}
 * @param maxSlots the most that it takes even when a job has more ranks than there are slots
 */
public record Node(String name, int slots, int maxSlots) {
    /** As many slots as the host has cores. */
    public static final int CORES = -1;

    /** The most ranks on one host. Each is a JVM, so a mistyped number could bring a machine down. */
    public static final int MOST_RANKS = 1024;

    static final int UNLIMITED = Integer.MAX_VALUE;

    /** A valid name cannot be mistaken for an option, and has no characters that a shell treats specially. */
    private static final Pattern NAME =
            Pattern.compile("(\\w[\\w.-]*@)?(\\w[\\w.-]*|\\p{XDigit}*:\\p{XDigit}*:[\\w:.%]*)");

    private static final Pattern BRACKETED = Pattern.compile("(.*)\\[(.*:.*)](?::(.*))?");

    /** Reads {@code a:2,b,[fd00::3]:4}. A host has one slot each time that it is named without a number. */
    public static List<Node> parseList(String text) {
        return parseList(text, 1);
    }

    private static List<Node> parseList(String text, int defaultSlots) {
        List<Node> nodes = new ArrayList<>();
        for (String entry : text.split(",", -1)) {
            nodes.add(parse(entry.strip(), defaultSlots, "--host " + text));
        }
        return merged(nodes);
    }

    /** Returns the hosts of a file that a list names. One without a number there keeps the file's slots. */
    public static List<Node> select(List<Node> ofFile, String list) {
        Map<String, Node> known = byKey(ofFile);
        List<Node> selected = new ArrayList<>();
        for (Node wanted : parseList(list, CORES)) {
            Node node = known.get(wanted.key());
            if (node == null) {
                throw new UsageException("--host " + list + ": " + wanted.name + " is not in the hostfile. Given both,"
                        + " --host picks from the file's hosts.");
            }
            selected.add(wanted.slots == CORES ? node : node.withSlots(wanted.slots));
        }
        return selected;
    }

    /** Returns the hosts of both lists. One that is in both has the sum of its slots. */
    public static List<Node> plus(List<Node> some, List<Node> more) {
        List<Node> all = new ArrayList<>(some);
        all.addAll(more);
        return merged(all);
    }

    /** Returns the hosts of both lists. One that is in both has the larger of its numbers of slots. */
    public static List<Node> union(List<Node> some, List<Node> more) {
        Map<String, Node> nodes = byKey(some);
        for (Node node : more) {
            nodes.merge(node.key(), node, (one, other) -> one.slots >= other.slots ? one : other);
        }
        return List.copyOf(nodes.values());
    }

    /** Reads {@code name} or {@code name:slots}. */
    static Node parse(String entry, int defaultSlots, String source) {
        String name = entry;
        String slots = null;
        Matcher bracketed = BRACKETED.matcher(entry);
        int colon = entry.indexOf(':');
        if (bracketed.matches()) {
            name = bracketed.group(1) + bracketed.group(2);
            slots = bracketed.group(3);
        } else if (colon >= 0 && colon == entry.lastIndexOf(':')) {
            name = entry.substring(0, colon);
            slots = entry.substring(colon + 1);
        }
        if (!NAME.matcher(name).matches()) {
            throw new UsageException(source + ": \"" + name + "\" is not a host's name or address.");
        }
        return new Node(name, slots == null ? defaultSlots : count(slots, source), UNLIMITED);
    }

    static int count(String text, String source) {
        if (!text.matches("\\d{1,9}") || Integer.parseInt(text) > Rendezvous.MAX_SIZE) {
            throw new UsageException(
                    source + ": \"" + text + "\" is not a number of slots, from 0 to " + Rendezvous.MAX_SIZE + ".");
        }
        return Integer.parseInt(text);
    }

    /** Adds up the entries of each host; one without a number then counts as one slot. */
    static List<Node> merged(List<Node> entries) {
        return List.copyOf(byKey(entries).values());
    }

    private static Map<String, Node> byKey(List<Node> entries) {
        Map<String, Node> nodes = new LinkedHashMap<>();
        for (Node entry : entries) {
            nodes.merge(entry.key(), entry, Node::add);
        }
        return nodes;
    }

    /** Returns what is equal for all spellings of its name. */
    String key() {
        return name.toLowerCase(Locale.ROOT);
    }

    public Node withSlots(int count) {
        return new Node(name, Math.min(count, maxSlots), maxSlots);
    }

    private Node add(Node other) {
        long most = Math.min(UNLIMITED, (long) maxSlots + other.maxSlots);
        int sum = (slots == CORES ? 1 : slots) + (other.slots == CORES ? 1 : other.slots);
        return new Node(name, Math.min(sum, Rendezvous.MAX_SIZE), (int) most);
    }
}
