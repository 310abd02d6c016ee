package dev.tutti.mca.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.mca.McaException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/**
 * Encodes the values that a launcher has resolved, for its ranks' environment.
 *
 * <pre>
 * 1,name:text:level:source:folder,name:text:...      each field URL-encoded
 * </pre>
 *
 * An entry without a name says that the launcher has read the file which its source names.
 */
public final class LauncherSettings {
    /** The environment variable that carries it. */
    public static final String VARIABLE = "TUTTI_SETTINGS";

    private static final String FORMAT = "1";

    private LauncherSettings() {}

    /** Writes assignments, tying relative paths to this process's working folder. */
    public static String encode(List<Assignment> assignments) {
        String here = Path.of("").toAbsolutePath().toString();
        StringJoiner all = new StringJoiner(",").add(FORMAT);
        for (Assignment each : assignments) {
            Precedence level = each.level().compareTo(Precedence.LAUNCHER) > 0 ? Precedence.LAUNCHER : each.level();
            String folder = each.folder().isEmpty() ? here : each.folder();
            StringJoiner fields = new StringJoiner(":");
            for (String field : List.of(each.name(), each.text(), level.name(), each.source(), folder)) {
                fields.add(URLEncoder.encode(field, UTF_8));
            }
            all.add(fields.toString());
        }
        return all.toString();
    }

    /** Reads what {@link #encode} wrote. */
    public static List<Assignment> decode(String text) {
        String[] entries = text.split(",", -1);
        List<Assignment> assignments = new ArrayList<>();
        try {
            require(entries[0].equals(FORMAT));
            for (int i = 1; i < entries.length; i++) {
                String[] fields = entries[i].split(":", -1);
                require(fields.length == 5);
                for (int f = 0; f < fields.length; f++) {
                    fields[f] = URLDecoder.decode(fields[f], UTF_8);
                }
                assignments.add(
                        new Assignment(fields[0], fields[1], Precedence.valueOf(fields[2]), fields[3], fields[4]));
            }
        } catch (IllegalArgumentException e) {
            throw new McaException(
                    "The variable " + VARIABLE + " was not written by this version of Tutti's launcher. Unset it, and"
                            + " set parameters with TUTTI_MCA_ variables.",
                    e);
        }
        return assignments;
    }

    private static void require(boolean wellFormed) {
        if (!wellFormed) {
            throw new IllegalArgumentException("unknown layout");
        }
    }
}
