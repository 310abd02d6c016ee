package dev.tutti.runtime.job;

import dev.tutti.mca.Parameters;
import dev.tutti.mca.config.Configuration;
import dev.tutti.runtime.bootstrap.JoinSettings;
import dev.tutti.runtime.config.JobParameters;
import dev.tutti.runtime.membership.HeartbeatTimeouts;
import dev.tutti.runtime.progress.WaitTimeout;
import dev.tutti.transport.network.Encryption;

/** Reads the parameters that say how long a rank waits, and how it reaches a coordinator. */
final class RankSettings {
    private RankSettings() {}

    static WaitTimeout waitTimeout(int number, Configuration configuration) {
        Parameters parameters = configuration.parameters(JobParameters.PREFIX);
        return new WaitTimeout(number, parameters.get(JobParameters.TIMEOUT), parameters.get(JobParameters.WARN_AFTER));
    }

    static HeartbeatTimeouts heartbeats(Configuration configuration) {
        return new HeartbeatTimeouts(configuration
                .parameters(JobParameters.PREFIX)
                .get(JobParameters.SILENCE_LIMIT)
                .toMillis());
    }

    static JoinSettings forJoin(int number, Configuration configuration) {
        return new JoinSettings(
                waitTimeout(number, configuration),
                heartbeats(configuration),
                JobParameters.portRange(configuration),
                !JobParameters.tls(configuration).equals(Encryption.OFF));
    }
}
