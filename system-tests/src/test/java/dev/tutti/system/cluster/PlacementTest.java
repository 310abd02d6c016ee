package dev.tutti.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.launcher.UsageException;
import dev.tutti.launcher.placement.Hostfile;
import dev.tutti.launcher.placement.Node;
import dev.tutti.launcher.placement.Scheduler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlacementTest {
    @TempDir
    Path folder;

    private List<Node> read(String text) throws IOException {
        return Hostfile.read(Files.writeString(folder.resolve("hosts"), text));
    }

    private static List<String> slots(List<Node> nodes) {
        return nodes.stream().map(node -> node.name() + " " + node.slots()).toList();
    }

    @Test
    void aHostListAddsUpEachHostsSlots() {
        assertThat(slots(Node.parseList("a:2,me@b,A,[fd00::3]:4,fd00::4")))
                .containsExactly("a 3", "me@b 1", "fd00::3 4", "fd00::4 1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "a,,b", "a:", "a:-1", "a:x", "a:99999999999", "-oOption", "a b", "a;b", "$(a)", "n[1-2]"})
    void whatIsNoHostIsRefused(String list) {
        assertThatThrownBy(() -> Node.parseList(list))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("--host " + list);
    }

    @Test
    void aHostfileReadsAsPeopleSaveIt() throws IOException {
        assertThat(slots(read("\uFEFF# mine\r\n a\tSlots = 2 \r\n\r\nb:3\r\nc\r\nc # again\r\nd max-slots=4\r\ne")))
                .containsExactly("a 2", "b 3", "c 2", "d 4", "e " + Node.CORES);
    }

    @Test
    void aHostListPicksFromAHostfile() throws IOException {
        List<Node> file = read("a slots=4\nb slots=4\nc slots=4");
        assertThat(slots(Node.select(file, "C,a:2"))).containsExactly("c 4", "a 2");
        assertThatThrownBy(() -> Node.select(file, "a,d")).hasMessageContaining("d is not in the hostfile");
    }

    @Test
    void aHostfileTakesOpenMpisOtherSpellings() throws IOException {
        assertThat(slots(read("a username=me cpu=2\nb max_count=3\nc cpu-max=4\nfd00::4 user-name=you count=1")))
                .containsExactly("me@a 2", "b 3", "c 4", "you@fd00::4 1");
    }

    @ParameterizedTest
    @CsvSource({
        "'a\nb slot=2', hosts:2: cannot read \"slot=2\"",
        "a 4, cannot read \"4\"",
        "a port=2222, ~/.ssh/config",
        "a username=-oOption, is not a host's name",
        "a slots=two, \"two\" is not a number",
        "a slots=4 max_slots=2, more than max_slots",
        "'# nothing', names no host"
    })
    void aBadHostfileNamesTheCause(String text, String message) {
        assertThatThrownBy(() -> read(text)).isInstanceOf(UsageException.class).hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource({
        "PBS_NODEFILE, 'a\nb\na\na\n'",
        "PBS_NODEFILE, '\uFEFFa \r\na\r\n\r\na\r\nb'",
        "LSB_DJOB_HOSTFILE, 'a\na\na\nb\n'",
        "PE_HOSTFILE, 'a 2 all.q@a UNDEFINED\nb 1 all.q@b 0,0:0,1\na 1 long.q@a <NULL>\n'"
    })
    void aSchedulersFileGivesTheHostsAndTheirSlots(String variable, String text) throws Exception {
        Path file = Files.writeString(folder.resolve("nodes"), text);
        assertThat(slots(Scheduler.nodes(Map.of(variable, file.toString())))).containsExactly("a 3", "b 1");
    }

    @Test
    void lsfsListGivesTheHostsAndTheirSlots() throws InterruptedException {
        assertThat(slots(Scheduler.nodes(Map.of("LSB_MCPU_HOSTS", "a 1 b 16 a 2 ", "LSB_DJOB_HOSTFILE", "/absent"))))
                .containsExactly("a 3", "b 16");
    }

    @ParameterizedTest
    @CsvSource({
        "LSB_MCPU_HOSTS, a 2 b, LSB_MCPU_HOSTS: no number of slots follows \"b\"",
        "LSB_MCPU_HOSTS, a b, LSB_MCPU_HOSTS: \"b\" is not a number",
        "PBS_NODEFILE, /absent, 'PBS_NODEFILE names /absent, which cannot be read here'"
    })
    void aSchedulersListThatCannotBeReadIsNamed(String variable, String value, String message) {
        assertThatThrownBy(() -> Scheduler.nodes(Map.of(variable, value)))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(message);
    }
}
