package dev.tutti.launcher.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.launcher.UsageException;
import dev.tutti.launcher.placement.Placement.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Places jobs on made-up hosts, which hwloc would call "pack:2 numa:2 core:2 pu:2". As Linux numbers them, core N has
 * the processors N and N + 8. A result such as {@code a:0-3} is a rank's host and its cores.
 */
class MappingTest {
    private static final List<Node> HOSTS = Node.parseList("a:8,b:8");

    private static String linux(String allowed) {
        StringBuilder text =
                new StringBuilder("Last login: today\ncpu/online:0-15\nCpus_allowed_list:\t" + allowed + "\n");
        for (int processor = 0; processor < 16; processor++) {
            String folder = "cpu/cpu" + processor;
            text.append(folder + "/topology/core_siblings_list:" + group(processor, 4))
                    .append(folder + "/topology/thread_siblings_list:" + group(processor, 1))
                    .append(folder + "/cache/index2/level:2\n")
                    .append(folder + "/cache/index2/shared_cpu_list:" + group(processor, 1))
                    .append(folder + "/cache/index3/level:3\n")
                    .append(folder + "/cache/index3/shared_cpu_list:" + group(processor, 4))
                    .append("node/node" + processor % 8 / 2 + "/cpulist:" + group(processor, 2));
        }
        return text + "node/node4/cpulist:\n";
    }

    /** Returns the line that lists the processors of so many neighbouring cores. */
    private static String group(int processor, int cores) {
        int first = processor % 8 / cores * cores;
        return "%d-%d,%d-%d\n".formatted(first, first + cores - 1, first + 8, first + cores + 7);
    }

    private static Placement place(String host, List<Node> nodes, String ranks, String map, String bind, String rank)
            throws Exception {
        List<Request> requests = new ArrayList<>();
        for (String count : ranks.split(":", -1)) {
            requests.add(new Request(count.equals("-") ? null : Integer.valueOf(count), nodes, true));
        }
        Mapping mapping = Mapping.parse(map == null ? List.of() : List.of(map.split(" ", -1)));
        return new Placement(
                nodes,
                requests,
                mapping,
                Binding.parse(bind, mapping),
                RankOrder.parse(rank, mapping),
                names -> names.stream().collect(Collectors.toMap(Function.identity(), _ -> HostTopology.parse(host))));
    }

    private static String cores(Placement placement) {
        return IntStream.range(0, placement.hosts().size())
                .mapToObj(rank -> placement
                        .describe(rank)
                        .replaceAll("rank \\d+ on (\\w+) is (not bound|.* core (\\S+) .*)", "$1:$3"))
                .collect(Collectors.joining(" "));
    }

    /** From {@code --display-map} of Open MPI's simulator: of 4.1.4, or of 5.0.11 where only that has the policy. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            5   | slot              | socket |             | a:0-3 a:4-7 a:0-3 a:4-7 a:0-3
            4   | socket            | core   | slot        | a:0 a:4 a:1 a:5
            4   | socket            | core   | core        | a:0 a:1 a:4 a:5
            4   | package           | core   | fill        | a:0 a:1 a:4 a:5
            4   | socket:PE=2       |        |             | a:0-1 a:4-5 a:2-3 a:6-7
            6   | socket:span       | core   |             | a:0 a:4 b:0 b:4 a:1 a:5
            6   | slot:PE=2         |        |             | a:0-1 a:2-3 a:4-5 a:6-7 b:0-1 b:2-3
            -   | ppr:3:node        | socket |             | a:0-3 a:4-7 a:0-3 b:0-3 b:4-7 b:0-3
            4   | ppr:3:node        | core   |             | a:0 a:1 a:2 b:0
            -   | ppr:2:socket      |        |             | a:0-3 a:0-3 a:4-7 a:4-7 b:0-3 b:0-3 b:4-7 b:4-7
            -   | ppr:2:socket      | core   |             | a:0 a:1 a:4 a:5 b:0 b:1 b:4 b:5
            -   | ppr:2:socket      | core   | socket      | a:0 a:4 a:1 a:5 b:0 b:4 b:1 b:5
            -   | ppr:2:socket      | core   | socket:span | a:0 a:4 b:0 b:4 a:1 a:5 b:1 b:5
            -   | ppr:2:package     | core   | span        | a:0 a:4 b:0 b:4 a:1 a:5 b:1 b:5
            -   | ppr:2:socket      | core   | node        | a:0 b:0 a:1 b:1 a:4 b:4 a:5 b:5
            -   | ppr:1:socket:PE=3 |        |             | a:0-2 a:4-6 b:0-2 b:4-6
            6   | NUMA              |        | fill        | a:0-1 a:0-1 a:2-3 a:2-3 a:4-5 a:6-7
            3:3 | socket            | core   |             | a:0 a:4 a:1 a:5 a:2 a:6
            1:2 | ppr:2:node        | core   |             | a:0 a:1 a:2
            """)
    void ranksArePlacedAsByMpirun(String ranks, String map, String bind, String rank, String expected)
            throws Exception {
        assertThat(cores(place(linux("0-15"), HOSTS, ranks, map, bind, rank))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            4   | socket          | socket  |      | a:0-3 a:4-7 a:0-3 a:4-7
            5   | l2              | socket  |      | a:0-3 a:0-3 a:0-3 a:0-3 a:4-7
            2   | l3cache         |         |      | a:0-3 a:4-7
            2   | core:PE=2       |         |      | a:0-1 a:2-3
            2   | socket          | none    |      | a: a:
            3   |                 |         |      | a: a: a:
            4   | node            |         | slot | a: a: b: b:
            3:3 | node            |         |      | a: b: a: a: b: a:
            -   | ppr:2:node node |         |      | a: b: a: b:
            -   | ppr:2:node :PE=4 |        |      | a:0-3 a:4-7 b:0-3 b:4-7
            -   | :PE=3           |         |      | a:0-2 a:3-5 b:0-2 b:3-5
            6   | ppr:2:node:WRAP |         |      | a: a: b: b: a: a:
            2   | slot            | core:overload-allowed | | a:0-3 a:4-7
            """)
    void ranksArePlacedAsTheManualSays(String ranks, String map, String bind, String rank, String expected)
            throws Exception {
        assertThat(cores(place(linux("0-15"), HOSTS, ranks, map, bind, rank))).isEqualTo(expected);
    }

    @Test
    void aBindingNamesProcessorsAsLinuxNumbersThem() throws Exception {
        assertThat(place(linux("0-15"), HOSTS, "4", "socket", "hwthread", null).bindings())
                .containsExactly("0", "4", "8", "12");
        assertThat(place(linux("0-15"), HOSTS, "2", "slot:PE=3:HWTCPUS", null, null)
                        .bindings())
                .containsExactly("0-1,8", "2,9-10");
    }

    @Test
    void ranksKeepToTheProcessorsThatAreAllowedAndOnline() throws Exception {
        assertThat(place(linux("3-6,20-63"), HOSTS, "4", "socket", "core", null).bindings())
                .containsExactly("3", "4", "5", "6");
    }

    @Test
    void aHostWithTooFewProcessorsBindsOnlyIfAsked() throws Exception {
        assertThat(place(linux("0-1"), HOSTS, "3", "core", null, null).bindings())
                .containsExactly("", "", "");
        assertThat(place(linux("0-1"), HOSTS, "3", "core", "core", null).bindings())
                .containsExactly("0", "1", "0");
        assertThat(place(linux("0-1"), HOSTS, "1", "slot:PE=4", null, null).ignored())
                .containsExactly("PE=4 on a, where a rank can have only 2");
    }

    @Test
    void aHostThatCannotBindRunsItsRanksUnboundAndIsNamed() throws Exception {
        Placement placement = place("count:4", HOSTS, "-", "ppr:1:core", "core", null);
        assertThat(cores(placement)).isEqualTo("a: a: a: a: b: b: b: b:");
        assertThat(placement.ignored()).hasSize(2).allMatch(line -> line.contains("needs Linux"));
    }

    @Test
    void noHostGetsMoreThanItsMaxSlots() throws Exception {
        List<Node> nodes = List.of(new Node("a", 1, 1), new Node("b", 2, 3), new Node("c", 0, Node.UNLIMITED));
        assertThat(place("", nodes, "4", "node:OVERSUBSCRIBE", null, null).hosts())
                .containsExactly("a", "b", "b", "b");
        assertThatThrownBy(() -> place("", nodes, "5", ":over", null, null)).hasMessageContaining("only 4 ranks");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            17   |                            |        |      | only 16 slots
            10:7 |                            |        |      | only 6 slots
            7    | ppr:3:node                 |        |      | places only 6 ranks
            -    | ppr:9:node:NOOVERSUBSCRIBE |        |      | only 16 slots
            2    | sokcet                     |        |      | Did you mean "socket"?
            2    | s                          |        |      | cannot read "s"
            2    | ppr:0:node                 |        |      | "0" is not a number
            2    | ppr:2                      |        |      | a word is missing
            2    | slot:PE                    |        |      | is not a number
            2    | node socket                |        |      | contradicts
            2    | :over :noover              |        |      | both allowed and forbidden
            2    | seq                        |        |      | from a file
            2    |                            | core:x |      | --bind-to core:x
            2    |                            |        | none | --rank-by none
            """)
    void whatCannotBePlacedIsRefused(String ranks, String map, String bind, String rank, String message) {
        assertThatThrownBy(() -> place(linux("0-15"), HOSTS, ranks, map, bind, rank))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(message);
    }
}
