package dev.tutti.launcher.command;

import dev.tutti.launcher.UsageException;
import dev.tutti.launcher.program.ClassPath;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The end of a launch line: a program and its arguments, which may follow {@code java [options]} as under mpirun.
 *
 * @param jvmOptions each in one word
 * @param sourceVersion the value of {@code --source}
 */
record JavaCommandLine(
        Form form,
        String program,
        List<String> arguments,
        List<String> jvmOptions,
        @Nullable String classPath,
        @Nullable String sourceVersion,
        boolean namesJava) {
    /** What the program's name stands for. */
    enum Form {
        CLASS,
        JAR,
        MODULE,
        SOURCE
    }

    private static final Map<String, String> LONG_NAMES =
            Map.of("-cp", "--class-path", "-classpath", "--class-path", "-p", "--module-path", "-m", "--module");

    private static final Set<String> TAKE_A_VALUE = Set.of(
            "--add-exports",
            "--add-modules",
            "--add-opens",
            "--add-reads",
            "--class-path",
            "--enable-native-access",
            "--limit-modules",
            "--module",
            "--module-path",
            "--patch-module",
            "--source",
            "--upgrade-module-path");

    /** @param base the folder that {@code java} would run in */
    static JavaCommandLine of(List<String> command, Path base) {
        String first = command.getFirst();
        List<String> rest = command.subList(1, command.size());
        if (!first.equals("java") && !first.endsWith("/java")) {
            return new JavaCommandLine(formOf(first), first, rest, List.of(), null, null, false);
        }
        Words words = new Words(rest, base);
        List<String> options = new ArrayList<>();
        String classPath = null;
        String sourceVersion = null;
        boolean jar = false;
        String word = words.next("java");
        for (; word.startsWith("-"); word = words.next("java and its options")) {
            String name = LONG_NAMES.getOrDefault(word, word);
            String option = TAKE_A_VALUE.contains(name) ? name + "=" + words.next(word) : word;
            String value = option.substring(option.indexOf('=') + 1);
            if (option.startsWith("--module=")) {
                return new JavaCommandLine(Form.MODULE, value, words.rest(), options, classPath, null, true);
            } else if (option.startsWith("--class-path=") || option.startsWith("-Djava.class.path=")) {
                classPath = value;
            } else if (option.startsWith("--source=")) {
                sourceVersion = value;
            } else if (option.equals("-jar")) {
                jar = true;
            } else {
                options.add(option);
            }
        }
        Form form = jar ? Form.JAR : sourceVersion != null ? Form.SOURCE : formOf(word);
        // With -jar, java ignores the class path.
        return new JavaCommandLine(form, word, words.rest(), options, jar ? null : classPath, sourceVersion, true);
    }

    private static Form formOf(String name) {
        if (name.toLowerCase(Locale.ROOT).endsWith(".java")) {
            return Form.SOURCE;
        }
        return ClassPath.isJar(Path.of(name)) ? Form.JAR : Form.CLASS;
    }

    /** The words after {@code java}. Up to the program, each {@code @file} stands for the words in it. */
    private static final class Words {
        private final Deque<String> given;
        private final Deque<String> fromFile = new ArrayDeque<>();
        private final Path base;
        private boolean expands = true;

        Words(List<String> given, Path base) {
            this.given = new ArrayDeque<>(given);
            this.base = base;
        }

        String next(String after) {
            while (fromFile.isEmpty()) {
                String word = given.poll();
                if (word == null) {
                    throw new UsageException(
                            "nothing follows " + after + ". End the line as in: java -cp classes Main");
                } else if (!expands || !word.startsWith("@") || word.length() == 1) {
                    fromFile.add(word);
                } else if (word.startsWith("@@")) {
                    fromFile.add(word.substring(1));
                } else {
                    fromFile.addAll(ArgumentFile.read(base.resolve(word.substring(1))));
                }
            }
            String word = fromFile.remove();
            if (word.equals("--disable-@files")) {
                expands = false;
                return next(after);
            }
            return word;
        }

        List<String> rest() {
            List<String> rest = new ArrayList<>(fromFile);
            rest.addAll(given);
            return List.copyOf(rest);
        }
    }
}
