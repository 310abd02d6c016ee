package dev.tutti.runtime.bootstrap;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Set;

/** The cores that ranks are bound to. Under mpirun or srun, a JVM may see one core and yet have it to itself. */
final class CpuAffinity {
    private static final String FIELD = "Cpus_allowed:";

    private CpuAffinity() {}

    /** Returns this process's mask in hexadecimal, or nothing where the system does not tell. */
    static String current() {
        try (InputStream in = new FileInputStream("/proc/self/status")) {
            String status = new String(in.readAllBytes(), StandardCharsets.US_ASCII);
            int start = status.indexOf(FIELD);
            return start < 0
                    ? ""
                    : status.substring(start + FIELD.length(), status.indexOf('\n', start))
                            .strip()
                            .replace(",", "");
        } catch (IOException notLinux) {
            return "";
        }
    }

    /** Returns the cores that different masks have between them, or 0 for one mask, whose cores the JVM counts. */
    static int cores(Set<String> masks) {
        if (masks.size() == 1) {
            return 0;
        }
        BigInteger union = BigInteger.ZERO;
        for (String mask : masks) {
            union = union.or(new BigInteger("0" + mask, 16));
        }
        return union.bitCount();
    }
}
