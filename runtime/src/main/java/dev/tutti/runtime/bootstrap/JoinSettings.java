package dev.tutti.runtime.bootstrap;

import dev.tutti.runtime.membership.HeartbeatTimeouts;
import dev.tutti.runtime.progress.WaitTimeout;
import dev.tutti.transport.network.PortRange;

/**
 * The parameters that a rank needs to reach its job.
 *
 * @param ports where the coordinators in this rank may listen
 * @param encrypts whether connections to other hosts use TLS
 */
public record JoinSettings(WaitTimeout timeout, HeartbeatTimeouts heartbeats, PortRange ports, boolean encrypts) {}
