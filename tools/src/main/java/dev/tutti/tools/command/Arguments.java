package dev.tutti.tools.command;

import dev.tutti.launcher.UsageException;
import dev.tutti.mca.text.Spelling;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** Reads values on the command line, with the same kind of refusal that parameters get. */
final class Arguments {
    private Arguments() {}

    static <T> T parse(String what, String text, Function<String, T> parser) {
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException e) {
            throw new UsageException(what + " \"" + text + "\": " + e.getMessage() + ".", e);
        }
    }

    /** Returns the absolute path of a file that can be written, checked before any long work. */
    static Path writable(String option, Path given) {
        Path file = given.toAbsolutePath();
        Path folder = file.getParent();
        if (folder == null
                || Files.isDirectory(file)
                || !Files.isDirectory(folder)
                || !(Files.exists(file) ? Files.isWritable(file) : canCreate(file))) {
            throw new UsageException(option + " " + file + ": cannot write a file there.");
        }
        return file;
    }

    /** Only trying shows a name that is too long, or a folder that takes no files whatever its permissions say. */
    private static boolean canCreate(Path file) {
        try {
            Files.newOutputStream(file).close();
            Files.delete(file.toRealPath());
            return true;
        } catch (IOException _) {
            return false;
        }
    }

    /** Finds a collective in any of its spellings: reduce_scatter, reduce-scatter or reduceScatter. */
    static <T> T collective(String text, T[] choices) {
        for (T choice : choices) {
            if (choice.toString().replace("_", "").equalsIgnoreCase(text.replaceAll("[-_]", ""))) {
                return choice;
            }
        }
        List<String> names = Arrays.stream(choices).map(Object::toString).toList();
        throw new UsageException("no such collective: \"" + text + "\". " + Spelling.didYouMean(text, names)
                + "The choices are: " + String.join(", ", names) + ".");
    }
}
