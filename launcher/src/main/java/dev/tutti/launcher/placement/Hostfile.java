package dev.tutti.launcher.placement;

import dev.tutti.launcher.UsageException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;

/** Open MPI's list of hosts: {@code name slots=4 max_slots=8} on each line, and comments after {@code #}. */
public final class Hostfile {
    private static final int LONGEST = 16 << 20;

    private Hostfile() {}

    public static List<Node> read(Path file) {
        return read(file, Hostfile::parse);
    }

    /** Reads a file with a host on each line. The parser is given the line, and its place for an error's message. */
    static List<Node> read(Path file, BiFunction<String, String, Node> parser) {
        List<String> lines = text(file).replace("\uFEFF", "").lines().toList();
        List<Node> nodes = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            String line =
                    lines.get(i).replace('\u00A0', ' ').split("#|//", 2)[0].strip();
            if (!line.isEmpty()) {
                nodes.add(parser.apply(line, file + ":" + (i + 1)));
            }
        }
        if (nodes.isEmpty()) {
            throw new UsageException("the hostfile " + file + " names no host. Write one on each line: node1 slots=4");
        }
        return Node.merged(nodes);
    }

    private static String text(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            String text = new String(in.readNBytes(LONGEST), StandardCharsets.UTF_8);
            if (in.read() >= 0 || text.contains("\0")) {
                throw new UsageException("the hostfile " + file + " is not UTF-8 text of at most 16 MiB.");
            }
            return text;
        } catch (IOException e) {
            throw new UsageException("there is no readable hostfile " + file.toAbsolutePath() + ".", e);
        }
    }

    private static Node parse(String line, String source) {
        List<String> words = List.of(line.replaceAll("\\s*=\\s*", "=").split("\\s+", -1));
        Node node = Node.parse(words.getFirst(), Node.CORES, source);
        String name = node.name();
        int slots = node.slots();
        int maxSlots = Node.UNLIMITED;
        for (String word : words.subList(1, words.size())) {
            String[] parts = word.split("=", 2);
            switch (parts.length == 2 ? parts[0].toLowerCase(Locale.ROOT).replace('-', '_') : "") {
                case "slots", "cpu", "count" -> slots = Node.count(parts[1], source);
                case "max_slots", "slots_max", "max_cpu", "cpu_max", "max_count", "count_max" ->
                    maxSlots = Node.count(parts[1], source);
                case "username", "user_name" ->
                    name = Node.parse(parts[1] + "@" + name, slots, source).name();
                default ->
                    throw new UsageException(source + ": cannot read \"" + word
                            + "\". A line is one host, then perhaps slots=N, max_slots=N and username=NAME."
                            + " Other settings of ssh, such as a port, go in ~/.ssh/config or --ssh.");
            }
        }
        if (slots > maxSlots) {
            throw new UsageException(source + ": slots=" + slots + " is more than max_slots=" + maxSlots + ".");
        }
        return new Node(name, slots == Node.CORES && maxSlots != Node.UNLIMITED ? maxSlots : slots, maxSlots);
    }
}
