package dev.tutti.tools.command;

import dev.tutti.launcher.UsageException;
import dev.tutti.mca.text.Units;
import dev.tutti.tools.cost.Network;
import dev.tutti.tools.cost.Network.Link;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Option;

/** The options that state a {@link Network}. */
final class NetworkOptions {
    private static final String DEFAULT = " (default: ${DEFAULT-VALUE}).";
    private static final Pattern RATE =
            Pattern.compile("((?:[0-9]+\\.?[0-9]*|\\.[0-9]+) *(?i:[kmgt]i?)?)(B|b|bit)(?:/s|ps)");

    @Option(names = "--latency", paramLabel = "TIME", description = "A message's delay between hosts" + DEFAULT)
    private String latency = "5us";

    @Option(
            names = "--bandwidth",
            paramLabel = "RATE",
            description = "Each host's link in each direction, as in 10Gbit/s or 1.25GB/s" + DEFAULT)
    private String bandwidth = "25Gbit/s";

    @Option(names = "--overhead", paramLabel = "TIME", description = "A rank's time for a send or a receive" + DEFAULT)
    private String overhead = "1us";

    @Option(names = "--ranks-per-host", paramLabel = "RANKS", description = "The ranks that share a link" + DEFAULT)
    private int ranksPerHost = 1;

    @Option(names = "--map-by", paramLabel = "slot|node", description = "Fill each host, or deal ranks round" + DEFAULT)
    private String mapBy = "slot";

    @Option(names = "--local-latency", paramLabel = "TIME", description = "A message's delay within a host" + DEFAULT)
    private String localLatency = "300ns";

    @Option(names = "--local-bandwidth", paramLabel = "RATE", description = "Each rank's rate within a host" + DEFAULT)
    private String localBandwidth = "8GB/s";

    @Option(names = "--reduce-rate", paramLabel = "RATE", description = "How fast a rank applies the op" + DEFAULT)
    private String reduceRate = "8GB/s";

    @Option(names = "--copy-rate", paramLabel = "RATE", description = "How fast a rank copies its own data" + DEFAULT)
    private String copyRate = "16GB/s";

    @Option(names = "--eager-limit", paramLabel = "SIZE", description = "Longer sends wait for their receive" + DEFAULT)
    private String eagerLimit = "256KiB";

    Network network(int ranks) {
        if (ranksPerHost < 1) {
            throw new UsageException("--ranks-per-host " + ranksPerHost + ": give 1 or more.");
        }
        if (!List.of("slot", "node").contains(mapBy)) {
            throw new UsageException("--map-by " + mapBy + ": give slot or node.");
        }
        int hosts = Math.ceilDiv(ranks, ranksPerHost);
        return new Network(
                new Link(nanos("--latency", latency), perByte("--bandwidth", bandwidth)),
                new Link(nanos("--local-latency", localLatency), perByte("--local-bandwidth", localBandwidth)),
                mapBy.equals("slot") ? rank -> rank / ranksPerHost : rank -> rank % hosts,
                nanos("--overhead", overhead),
                Arguments.parse("--eager-limit", eagerLimit, Units::parseBytes),
                perByte("--reduce-rate", reduceRate),
                perByte("--copy-rate", copyRate));
    }

    /** States the figures that matter to so many ranks, a sentence to a line. */
    List<String> describe(int ranks) {
        int hosts = Math.ceilDiv(ranks, ranksPerHost);
        List<String> lines = new ArrayList<>();
        lines.add(ranks + " ranks on "
                + (hosts == 1
                        ? "one host."
                        : hosts + " hosts, " + ranksPerHost + " per host"
                                + (mapBy.equals("slot") ? "." : ", by node.")));
        if (hosts > 1) {
            lines.add("Between hosts: latency " + latency + ", bandwidth " + bandwidth + ".");
        }
        if (ranksPerHost > 1) {
            lines.add("Within a host: latency " + localLatency + ", bandwidth " + localBandwidth + ".");
        }
        lines.add("Each rank: overhead " + overhead + ", reduce rate " + reduceRate + ", copy rate " + copyRate
                + ", eager limit " + eagerLimit + ".");
        return lines;
    }

    private static double nanos(String option, String time) {
        // Elsewhere a bare number is seconds, which nobody means here.
        if (time.strip().matches("[0-9.]*[1-9][0-9.]*")) {
            throw new UsageException(option + " \"" + time + "\": add a unit, as in " + time.strip() + "us.");
        }
        return (double) Arguments.parse(option, time, Units::parseDuration).toNanos();
    }

    private static double perByte(String option, String rate) {
        return Arguments.parse(option, rate, NetworkOptions::nanosPerByte);
    }

    static double nanosPerByte(String rate) {
        if (rate.strip().equalsIgnoreCase("unlimited")) {
            return 0;
        }
        Matcher parts = RATE.matcher(rate.strip());
        long perSecond = parts.matches() ? Units.parseBytes(parts.group(1) + "B") : 0;
        if (perSecond == 0) {
            throw new IllegalArgumentException(
                    "give a rate above 0 with its unit, such as 10Gbit/s, 1.25GB/s or 800MiB/s, or else unlimited");
        }
        return (parts.group(2).equals("B") ? 1e9 : 8e9) / (double) perSecond;
    }
}
