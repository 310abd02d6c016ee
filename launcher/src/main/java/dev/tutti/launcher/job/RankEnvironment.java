package dev.tutti.launcher.job;

import java.math.BigInteger;
import java.util.BitSet;
import java.util.Map;
import java.util.StringJoiner;

/**
 * Gives a rank its job's variables, with a record by which {@code libexec/leave-job.sh} takes them out again for a
 * {@code tutti} command that the rank starts:
 *
 * <pre>
 * _TUTTI_NAMES      the names of the settings, separated by spaces
 * _TUTTI_SET_name   the job's value, to tell whether the rank has since chosen another
 * _TUTTI_WAS_name   the value that this has replaced, if there was one
 * _TUTTI_BINDING    the masks of the launcher's processors and of the rank's, if that is bound
 * </pre>
 *
 * Other variables of {@code -x}, such as {@code PATH}, stay for all that the rank starts.
 */
final class RankEnvironment {
    private RankEnvironment() {}

    static void add(Map<String, String> variables, Map<String, String> environment) {
        StringJoiner names = new StringJoiner(" ");
        for (Map.Entry<String, String> variable : variables.entrySet()) {
            String name = variable.getKey();
            String before = environment.put(name, variable.getValue());
            if (name.regionMatches(true, 0, "TUTTI_", 0, "TUTTI_".length()) || isOpenMpis(name)) {
                names.add(name);
                environment.put("_TUTTI_SET_" + name, variable.getValue());
                if (before != null) {
                    environment.put("_TUTTI_WAS_" + name, before);
                }
            }
        }
        environment.put("_TUTTI_NAMES", names.toString());
    }

    private static boolean isOpenMpis(String name) {
        return name.startsWith("OMPI_") || name.startsWith("PRTE_MCA_") || name.startsWith("PMIX_MCA_");
    }

    static void addBinding(BitSet allowed, BitSet share, Map<String, String> environment) {
        environment.put("_TUTTI_BINDING", mask(allowed) + " " + mask(share));
    }

    /** As {@code taskset} writes it. */
    private static String mask(BitSet processors) {
        BigInteger mask = BigInteger.ZERO;
        for (int i = processors.nextSetBit(0); i >= 0; i = processors.nextSetBit(i + 1)) {
            mask = mask.setBit(i);
        }
        return mask.toString(16);
    }
}
