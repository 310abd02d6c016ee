package dev.tutti.mca.source;

import dev.tutti.mca.McaException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An Open MPI parameter file. Each line has {@code name = value}, or any number of {@code --mca name value} and {@code -x
 * NAME=value}.
 */
public record McaFile(List<Assignment> assignments, List<Export> exports) {
    /** A value, quoted or bare. */
    private static final String VALUE = "(?:\"(?<double>[^\"]*)\"|'(?<single>[^']*)'|(?![\"'])(?<bare>.*?))";

    /** A # in the middle of a word, as in a file's name, opens no comment. */
    private static final String END = "(?:\\s+#.*|(?<=[\"'])#.*)?$";

    private static final Pattern EQUATION =
            Pattern.compile("(?<name>[\\w.-]+)\\s*=(?:\\s*#.*|\\s*+" + VALUE + END + ")");
    private static final Pattern FLAG = Pattern.compile("(?:--?mca\\s+(?<name>[\\w.-]+)\\s++"
            + "|--?x\\s+(?<variable>\\w++)" + "(?:(?<equals>=|\\s+=\\s*+)|(?=$|\\s+(?:#|--?(?:mca|x)\\s))))" + VALUE
            + "(?:\\s+(?=--?(?:mca|x)\\s)|" + END + ")");

    /** A block comment, or the quotes and line comments within which none starts. */
    private static final Pattern BLOCK_COMMENT = Pattern.compile(
            "\"[^\"\n]*\"|'[^'\n]*'|(?<![^\\s=])#.*|^\\h*//.*|(?:\\G|(?<!\\S))(?<block>/\\*(?s:.*?)(?:(?<closed>\\*/)|\\z))",
            Pattern.MULTILINE);

    /**
     * An environment variable for the ranks.
     *
     * @param value null for the one that the launcher has
     */
    public record Export(String name, @Nullable String value, String source) {}

    /** Returns what the file holds, in order. */
    public static McaFile read(Path file) {
        String text = TextFile.read(file, "parameter file")
                .replace("\uFEFF", "")
                .replace('\u00A0', ' ')
                .replace("\r\n", "\n")
                .replace('\r', '\n');
        List<String> lines = BLOCK_COMMENT
                .matcher(text)
                .replaceAll(match -> withoutBlockComment(match, text, file))
                .lines()
                .toList();
        McaFile found = new McaFile(new ArrayList<>(), new ArrayList<>());
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i).strip();
            if (!line.isEmpty() && !line.startsWith("#") && !line.startsWith("//")) {
                found.readLine(line, file + ":" + (i + 1));
            }
        }
        return found;
    }

    /** Keeps the comment's line ends, so that later lines keep their numbers. */
    private static String withoutBlockComment(MatchResult match, String text, Path file) {
        if (match.group("block") == null) {
            return "$0";
        }
        if (match.group("closed") == null) {
            long line = text.substring(0, match.start() + 1).lines().count();
            throw new McaException(file + ":" + line + ": the comment that /* opens here never ends. Close it with */,"
                    + " or put a value that starts with /* in quotes.");
        }
        return match.group().replaceAll("[^\n]+", " ");
    }

    private void readLine(String line, String source) {
        Matcher parts = (line.startsWith("-") ? FLAG : EQUATION).matcher(line);
        for (int from = 0; from < line.length(); from = parts.end()) {
            if (!parts.region(from, line.length()).lookingAt()) {
                throw new McaException(source + ": cannot read the line \"" + line + "\". Write \"name = value\","
                        + " \"--mca name value\" or \"-x NAME=value\", close any quotes, and start comments with #.");
            }
            if (parts.group("name") != null) {
                assignments.add(Assignment.of(parts.group("name"), value(parts), Precedence.MCA_FILE, source));
            } else {
                exports.add(new Export(
                        parts.group("variable"), parts.group("equals") == null ? null : value(parts), source));
            }
        }
    }

    private static String value(Matcher parts) {
        for (String group : List.of("double", "single", "bare")) {
            if (parts.group(group) != null) {
                return parts.group(group);
            }
        }
        return "";
    }
}
