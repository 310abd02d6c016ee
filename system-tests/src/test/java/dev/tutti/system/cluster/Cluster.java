package dev.tutti.system.cluster;

import dev.tutti.system.Checkout;
import dev.tutti.system.Command;
import dev.tutti.system.Running;
import dev.tutti.tools.Tool;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Hosts on a private network, made of Linux namespaces.
 *
 * {@snippet :
 * try (Cluster cluster = Cluster.of("a", "b")) {
 *     cluster.host("a").java(Sum.class).env("TUTTI_RENDEZVOUS", "a:7000").start();
 *     cluster.host("b").shell("tc qdisc add dev eth0 root tbf rate 1gbit burst 256k latency 50ms");
 * }
 * }
 *
 * <p>The n-th host has {@code eth0} at 10.77.0.n/24, on a bridge with no way out, and knows the others by name. Its
 * host name, processes, {@code /dev/shm} and {@code TMPDIR} are its own; all other files are shared.
 *
 * <p>No namespace has a name, and the bridge is in one of its own, so clusters cannot collide, with each other or with
 * the machine's network. Each lives while a process reads a pipe from this JVM: however the JVM ends, the kernel
 * removes the hosts and all that runs on them.
 */
public final class Cluster implements AutoCloseable {
    /** Long, as the manual asks. Each rank would spend a second on stretching a short one. */
    public static final String SECRET = "the secret of a job between the hosts of a test";

    private final Path folder = Checkout.scratch("cluster");
    private final List<Host> hosts = new ArrayList<>();
    private final List<Running> keepers = new ArrayList<>();

    private Cluster() {}

    /** Makes the hosts, or skips the test where that is not possible. */
    public static Cluster of(String... names) {
        Cluster cluster = new Cluster();
        try {
            cluster.build(names);
            return cluster;
        } catch (RuntimeException | AssertionError e) {
            cluster.close();
            throw e;
        }
    }

    public Host host(String name) {
        return hosts.stream().filter(host -> host.name().equals(name)).findAny().orElseThrow();
    }

    public List<Host> hosts() {
        return List.copyOf(hosts);
    }

    /** Returns a folder that all hosts see, which is also their {@code HOME}. */
    public Path folder() {
        return folder;
    }

    /** Writes a file in {@link #folder}. */
    public Path write(String name, String text) {
        try {
            return Files.writeString(folder.resolve(name), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Drops all that is sent to or from a host, with no sign to anyone, as when a cable is cut beyond a switch. */
    public void cut(Host host) {
        onSwitch("ip link set port" + hosts.indexOf(host) + " nomaster");
    }

    /** Undoes {@link #cut}. */
    public void mend(Host host) {
        onSwitch("ip link set port" + hosts.indexOf(host) + " master bridge0");
    }

    @Override
    public void close() {
        keepers.forEach(Running::close);
    }

    private void build(String... names) {
        keep("ip link add bridge0 type bridge; ip link set bridge0 up");
        StringBuilder table = new StringBuilder("127.0.0.1 localhost\n::1 localhost\n");
        for (int i = 0; i < names.length; i++) {
            table.append(address(i)).append(' ').append(names[i]).append('\n');
        }
        write("nsswitch.conf", "passwd: files\ngroup: files\nshadow: files\nhosts: files\n");
        for (int i = 0; i < names.length; i++) {
            Path hostsFile = write("hosts-" + i, table.toString());
            // JVMs name a file in hsperfdata by their process id, which is no longer unique.
            long init = keep("""
                    echo %s >/proc/sys/kernel/hostname
                    mount --bind %s /etc/hosts
                    mount --bind nsswitch.conf /etc/nsswitch.conf
                    for own in tmp /dev/shm /tmp/hsperfdata_root; do mkdir -p $own; mount -t tmpfs tmpfs $own; done
                    ip link set lo up
                    """.formatted(names[i], hostsFile.getFileName()));
            Host host = new Host(names[i], address(i), init, folder, hostsFile);
            hosts.add(host);
            onSwitch("ip link add port%d type veth peer name eth0 netns %d; ip link set port%d master bridge0 up"
                    .formatted(i, init, i));
            host.shell("ip address add " + address(i) + "/24 dev eth0; ip link set eth0 up");
        }
    }

    private static String address(int index) {
        return "10.77.0." + (index + 1);
    }

    /** Returns the first process of new namespaces. It ignores SIGCHLD, so that orphans leave no zombies. */
    private long keep(String setUp) {
        String script = setUp + "\necho ready; exec env --ignore-signal=CHLD cat";
        Running keeper = Command.of(
                        "unshare", "--net", "--uts", "--pid", "--kill-child", "--mount-proc", "sh", "-ec", script)
                .env("PATH", Tool.PATH)
                .in(folder)
                .start();
        keepers.add(keeper);
        keeper.awaitOutput(out -> out.contains("ready"));
        return keeper.handle().children().findAny().orElseThrow().pid();
    }

    private void onSwitch(String script) {
        Command.of("nsenter", "--net", "--target", keepers.getFirst().handle().pid(), "sh", "-ec", script)
                .env("PATH", Tool.PATH)
                .run()
                .succeeded();
    }
}
