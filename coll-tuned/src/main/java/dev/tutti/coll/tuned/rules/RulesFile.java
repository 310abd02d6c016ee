package dev.tutti.coll.tuned.rules;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * Reads a rules file in either of Open MPI's formats. A broken one is refused with an {@link IllegalArgumentException}.
 */
public final class RulesFile {
    /** Room for about 10,000 rules, in the wordier format. */
    public static final int MOST_BYTES = 1 << 20;

    private static final String RESOURCE = "classpath:";

    private RulesFile() {}

    /** Reads a file, or after {@code classpath:} a resource of the thread's context loader or else of ours. */
    public static Rules read(String name, AlgorithmNames names) {
        if (!name.startsWith(RESOURCE)) {
            return read(Path.of(name), names);
        }
        String resource = name.substring(RESOURCE.length()).replaceFirst("^/", "");
        for (ClassLoader loader :
                Arrays.asList(Thread.currentThread().getContextClassLoader(), RulesFile.class.getClassLoader())) {
            try (InputStream in = loader == null || resource.isEmpty() ? null : loader.getResourceAsStream(resource)) {
                if (in != null) {
                    return read(name, in, names);
                }
            } catch (IOException e) {
                throw new IllegalArgumentException(name + " cannot be read: " + e, e);
            }
        }
        throw new IllegalArgumentException("the class path has no resource \"" + resource + "\"");
    }

    public static Rules read(Path file, AlgorithmNames names) {
        if (!Files.isRegularFile(file)) { // opening a pipe would wait for its writer
            throw new IllegalArgumentException(
                    file.toAbsolutePath() + (Files.exists(file) ? " is not a regular file" : " does not exist"));
        }
        try (InputStream in = Files.newInputStream(file)) {
            return read(file.toString(), in, names);
        } catch (IOException e) {
            throw new IllegalArgumentException(file + " cannot be read: " + e, e);
        }
    }

    private static Rules read(String file, InputStream in, AlgorithmNames names) throws IOException {
        byte[] bytes = in.readNBytes(MOST_BYTES + 1);
        if (bytes.length > MOST_BYTES) {
            throw new IllegalArgumentException(file + " is larger than 1 MiB, the limit for a rules file");
        }
        return parse(file, new String(bytes, StandardCharsets.UTF_8), names);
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
