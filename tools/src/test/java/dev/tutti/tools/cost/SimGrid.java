package dev.tutti.tools.cost;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Collective.Kind;
import dev.tutti.tools.cost.Network.Link;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Runs SimGrid's own collectives, on the platform and settings that come closest to {@link #network}. */
final class SimGrid {
    private static final String PLATFORM = """
            <?xml version="1.0"?>
            <!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
            <platform version="4.1">
              <cluster id="cluster" prefix="host" suffix="" radical="0-LAST" speed="1Gf" sharing_policy="SPLITDUPLEX"
                       bw="1GBps" lat="2.5us" loopback_bw="1000000GBps" loopback_lat="0us"/>
            </platform>
            """;

    /** No correction factors, no acknowledgements, no TCP window, no time for computing, and no buffered sends. */
    private static final List<String> PLAIN_MODEL = List.of(
            "network/model:CM02",
            "network/crosstraffic:0",
            "network/TCP-gamma:0",
            "smpi/simulate-computation:no",
            "smpi/host-speed:1Gf",
            "smpi/wtime:0",
            "smpi/send-is-detached-thresh:0");

    private final Path folder;

    SimGrid(Path folder) throws IOException, InterruptedException {
        this.folder = folder;
        run(List.of(
                "smpicc",
                "-o",
                "peer",
                Path.of("src/test/c/simgrid_peer.c").toAbsolutePath().toString()));
    }

    /** A route has two links, so its latency is 5 microseconds. Within a host all is free. */
    static Network network(int ranksPerHost) {
        return new Network(new Link(5000, 1), new Link(0, 0), rank -> rank / ranksPerHost, 0, -1, 0, 0);
    }

    /** Returns the slowest rank's nanoseconds for each size. */
    Map<Long, Double> nanos(Kind kind, String algorithm, int ranks, int ranksPerHost, List<Long> sizes)
            throws IOException, InterruptedException {
        Files.writeString(folder.resolve("platform.xml"), PLATFORM.replace("LAST", "" + (ranks - 1)));
        Files.write(
                folder.resolve("hosts"),
                IntStream.range(0, ranks)
                        .mapToObj(rank -> "host" + rank / ranksPerHost)
                        .toList());
        List<String> command =
                new ArrayList<>(List.of("smpirun", "-no-privatize", "-platform", "platform.xml", "-hostfile", "hosts"));
        command.addAll(List.of("-np", Integer.toString(ranks), "--cfg=smpi/" + kind + ":" + algorithm));
        PLAIN_MODEL.forEach(setting -> command.add("--cfg=" + setting));
        command.addAll(List.of("./peer", kind.toString()));
        sizes.forEach(size -> command.add(size.toString()));
        List<String> lines = run(command);
        assertThat(lines).hasSize(ranks * sizes.size());
        Map<Long, Double> slowest = new TreeMap<>();
        for (String line : lines) {
            String[] words = line.split(" ", -1);
            slowest.merge(Long.valueOf(words[0]), Double.valueOf(words[1]), Math::max);
        }
        return slowest;
    }

    private List<String> run(List<String> command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectOutput(folder.resolve("out").toFile())
                .redirectError(folder.resolve("err").toFile())
                .start();
        try {
            boolean succeeded = process.waitFor(100, TimeUnit.SECONDS) && process.exitValue() == 0;
            assertThat(succeeded)
                    .as("%s%n%s", command, Files.readString(folder.resolve("err")))
                    .isTrue();
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
        return Files.readAllLines(folder.resolve("out"));
    }
}
