package dev.tutti.launcher.job;

import dev.tutti.launcher.program.Program;
import dev.tutti.transport.network.PortRange;
import java.util.List;
import java.util.Map;

/**
 * What to run, already checked. It does not say on which hosts.
 *
 * @param environment what is added to each rank's environment
 * @param ports where the launcher may listen for the ranks
 */
public record JobPlan(
        int ranks,
        Program program,
        List<String> arguments,
        List<String> jvmOptions,
        Map<String, String> environment,
        PortRange ports,
        boolean tagOutput) {}
