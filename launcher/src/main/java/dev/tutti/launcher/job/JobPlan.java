package dev.tutti.launcher.job;

import dev.tutti.launcher.program.Program;
import java.util.List;
import java.util.Map;

/**
 * What to run, checked and complete, and with no word of where.
 *
 * @param environment what is added to each rank's environment
 */
public record JobPlan(
        int ranks,
        Program program,
        List<String> arguments,
        List<String> jvmOptions,
        Map<String, String> environment,
        boolean tagOutput) {}
