package dev.tutti.coll.tuned.rules;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Reads a rules file in either of Open MPI's formats. A broken one is refused with an {@link IllegalArgumentException}.
 */
public final class RulesFile {
    /** Room for about 10,000 rules, in the wordier format. */
    public static final int MOST_BYTES = 1 << 20;

    private RulesFile() {}

    public static Rules read(Path file, AlgorithmNames names) {
        if (!Files.isRegularFile(file)) { // opening a pipe would wait for its writer
            throw new IllegalArgumentException(
                    file.toAbsolutePath() + (Files.exists(file) ? " is not a regular file" : " does not exist"));
        }
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(MOST_BYTES + 1);
        } catch (IOException e) {
            throw new IllegalArgumentException(file + " cannot be read: " + e, e);
        }
        if (bytes.length > MOST_BYTES) {
            throw new IllegalArgumentException(file + " is larger than 1 MiB, the limit for a rules file");
        }
        return parse(file.toString(), new String(bytes, StandardCharsets.UTF_8), names);
    }

    /** Reads a file's text: as JSON if a brace or bracket opens it, else in the classic format. */
    public static Rules parse(String file, String text, AlgorithmNames names) {
        if (text.indexOf('\0') >= 0) {
            throw new BrokenRulesException(file, 1, "not UTF-8 text (UTF-16, or binary). Save it as UTF-8");
        }
        String plain = text.replace("\uFEFF", "").replace("\r\n", "\n").replace('\r', '\n');
        return isJson(plain) ? new JsonReader(file, names).read(plain) : new ClassicReader(file, plain, names).read();
    }

    private static boolean isJson(String text) {
        for (String line : text.split("\n", -1)) {
            String start = line.strip();
            if (!start.isEmpty() && !start.startsWith("#") && !start.startsWith("//")) {
                return start.startsWith("{") || start.startsWith("[") || start.startsWith("/*");
            }
        }
        return false;
    }
}
