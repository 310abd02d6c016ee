package dev.tutti.mca.source;

import dev.tutti.mca.McaException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads an Open MPI parameter file: {@code name = value} or {@code --mca name value} on each line. */
public final class McaFile {
    /** A value, quoted or bare, and a comment. A # in the middle of a word, as in a file's name, opens none. */
    private static final String VALUE = "(?:(?:\"([^\"]*)\"|'([^']*)')\\s*(?:#.*)?|(?![\"'])(.*?)(?:\\s#.*)?)";

    private static final Pattern EQUATION = Pattern.compile("([\\w.-]+)\\s*=(?:\\s*+(?!#)" + VALUE + "|\\s*#.*)");
    private static final Pattern FLAG = Pattern.compile("--?mca\\s+([\\w.-]+)\\s++(?!.*\\s--?mca\\s)" + VALUE);

    private McaFile() {}

    /** Returns the file's assignments in order. */
    public static List<Assignment> read(Path file) {
        List<String> lines = TextFile.read(file, "parameter file")
                .replace("\uFEFF", "")
                .lines()
                .toList();
        List<Assignment> found = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i).replace('\u00A0', ' ').strip();
            if (line.isEmpty() || line.startsWith("#") || line.startsWith("//")) {
                continue;
            }
            String source = file + ":" + (i + 1);
            Matcher parts = (line.startsWith("-") ? FLAG : EQUATION).matcher(line);
            if (!parts.matches()) {
                throw new McaException(source + ": cannot read the line \"" + line + "\". Write one \"name = value\""
                        + " on each line, close any quotes, and start comments with #.");
            }
            found.add(Assignment.of(parts.group(1), value(parts), Precedence.MCA_FILE, source));
        }
        return found;
    }

    private static String value(Matcher parts) {
        for (int group = 2; group <= parts.groupCount(); group++) {
            if (parts.group(group) != null) {
                return parts.group(group);
            }
        }
        return "";
    }
}
