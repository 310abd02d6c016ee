package dev.tutti.runtime.config;

import dev.tutti.mca.Parameter;
import dev.tutti.mca.config.Configuration;
import dev.tutti.mca.config.Setting;
import dev.tutti.transport.TransportComponent;
import dev.tutti.transport.network.Encryption;
import dev.tutti.transport.network.PortRange;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The parameters of the job itself. */
public final class JobParameters {
    /** What their names begin with. */
    public static final String PREFIX = "job";

    /** How long one wait may last. */
    public static final Parameter<Duration> TIMEOUT = Parameter.duration("timeout", Duration.ZERO)
            .atLeast(Duration.ZERO)
            .atMost(Duration.ofDays(365))
            .local()
            .help("Fail a call, or the joining of a job, that has waited this long. 0 waits for ever.");

    /** How long a wait lasts before it is logged. */
    public static final Parameter<Duration> WARN_AFTER = Parameter.duration("warn_after", Duration.ofSeconds(60))
            .atLeast(Duration.ofMillis(1))
            .atMost(Duration.ofDays(365))
            .local()
            .help("Log what a call waits for once it has waited this long.");

    /** Whether a proven deadlock throws. */
    public static final Parameter<Boolean> FAIL_DEADLOCKS = Parameter.flag("fail_deadlocks", true)
            .local()
            .help("Fail the calls of a job in which all ranks wait, and no thread could end the wait.");

    /** How soon a silent rank or a cut link is noticed. */
    public static final Parameter<Duration> SILENCE_LIMIT = Parameter.duration("silence_limit", Duration.ofSeconds(30))
            .atLeast(Duration.ofSeconds(1))
            .atMost(Duration.ofDays(365))
            .local()
            .help("A silent host or a cut link fails a rank within this time. A pause of half of it never does.");

    /** Where the job may listen. */
    private static final Parameter<PortRange> PORT_RANGE = Parameter.of("port_range", "ports", "", PortRange.PARSER)
            .local()
            .help("Listen only on these TCP ports, as in 7000-7099. A host needs two for each of its ranks, and one"
                    + " more for each job. If empty, the system chooses.");

    /** How much a waiting rank holds of messages that it has not asked for. */
    public static final Parameter<Long> BACKLOG_LIMIT = Parameter.bytes("backlog_limit", 0)
            .atLeast(0)
            .local()
            .help(
                    "The most that a waiting rank holds of messages that it has not asked for, beyond its senders' credit."
                            + " 0 is a quarter of the heap.");

    /** How long an idle rank spins. */
    public static final Parameter<Duration> SPIN = Parameter.duration("spin", Duration.ofNanos(20_000))
            .atLeast(Duration.ZERO)
            .atMost(Duration.ofHours(1))
            .local()
            .help(
                    "How long a waiting rank spins before it yields its core. It never spins when ranks outnumber cores.");

    /** How long an idle rank yields. */
    public static final Parameter<Duration> YIELD = Parameter.duration("yield", Duration.ofMillis(10))
            .atLeast(Duration.ZERO)
            .atMost(Duration.ofHours(1))
            .local()
            .help("How long a waiting rank then yields its core before it sleeps.");

    /** Whether to log the choice of transports. */
    public static final Parameter<Integer> VERBOSE = Parameter.integer("verbose", 0)
            .atLeast(0)
            .local()
            .help("Above 0, log which transport reaches which ranks, and why any declined.");

    static final List<Parameter<?>> ALL = List.of(
            TIMEOUT, WARN_AFTER, FAIL_DEADLOCKS, SILENCE_LIMIT, PORT_RANGE, BACKLOG_LIMIT, SPIN, YIELD, VERBOSE);

    private JobParameters() {}

    /** Returns the value of {@link Encryption#PARAMETER}. The rendezvous follows it, even if tcp is not installed. */
    public static String tls(Configuration configuration) {
        Optional<Setting> setting = configuration.setting(Encryption.PARAMETER);
        return setting.isPresent() ? setting.get().value() : Encryption.AUTO;
    }

    /** Returns whether encryption is required, and the transport could let data leave the host without it. */
    public static boolean rulesOut(Configuration configuration, TransportComponent transport) {
        return tls(configuration).equals(Encryption.REQUIRED) && !transport.keepsDataPrivate();
    }

    /** Returns the ports that the job may listen on. */
    public static PortRange portRange(Configuration configuration) {
        return configuration.parameters(PREFIX).get(PORT_RANGE);
    }
}
