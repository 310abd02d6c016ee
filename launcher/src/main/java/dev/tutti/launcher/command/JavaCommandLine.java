package dev.tutti.launcher.command;

import dev.tutti.launcher.UsageException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The end of a launch line: a program and its arguments, which may follow {@code java [options]} as under mpirun. */
record JavaCommandLine(
        String program,
        List<String> arguments,
        List<String> jvmOptions,
        @Nullable String classPath,
        boolean namesJava) {
    private static final Set<String> CLASS_PATH = Set.of("-cp", "-classpath", "--class-path");
    private static final Set<String> TAKE_A_VALUE = Set.of(
            "--add-exports",
            "--add-modules",
            "--add-opens",
            "--add-reads",
            "--enable-native-access",
            "--limit-modules",
            "--module-path",
            "--patch-module",
            "--upgrade-module-path");

    static JavaCommandLine of(String first, List<String> rest) {
        if (!first.equals("java") && !first.endsWith("/java")) {
            return new JavaCommandLine(first, rest, List.of(), null, false);
        }
        Deque<String> words = new ArrayDeque<>(rest);
        List<String> options = new ArrayList<>();
        String classPath = null;
        String word = next(words, "java");
        while (word.startsWith("-") || word.startsWith("@")) {
            if (CLASS_PATH.contains(word)) {
                classPath = next(words, word);
            } else if (word.startsWith("--class-path=")) {
                classPath = word.substring(word.indexOf('=') + 1);
            } else if (TAKE_A_VALUE.contains(word)) {
                options.add(word + "=" + next(words, word));
            } else if (word.equals("-m") || word.equals("--module") || word.equals("-p")) {
                throw new UsageException(
                        "java " + word + ": ranks run from the class path. Give -cp PATH and a class.");
            } else if (!word.equals("-jar")) {
                options.add(word);
            }
            word = next(words, "java and its options");
        }
        return new JavaCommandLine(word, List.copyOf(words), options, classPath, true);
    }

    private static String next(Deque<String> words, String after) {
        if (words.isEmpty()) {
            throw new UsageException("nothing follows " + after + ". End the line as in: java -cp classes Main");
        }
        return words.remove();
    }
}
