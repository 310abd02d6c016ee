package dev.tutti.launcher.command;

import dev.tutti.launcher.command.MpirunFlag.Alias;
import dev.tutti.launcher.command.MpirunFlag.Ignored;
import dev.tutti.launcher.command.MpirunFlag.Refused;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/**
 * Rewrites a line for {@code mpirun} in the words of {@code run}, before those are parsed. It cuts {@code prog1 : prog2}
 * into a part for each program, and moves the options that concern the whole job to the first part.
 */
final class LaunchLine {
    /** The options that each program may have for itself. */
    private static final Set<String> PROGRAM_OPTIONS =
            Set.of("-n", "-J", "-x", "-H", "-cp", "--hostfile", "--wdir", "--program-env");

    private static final String END_OF_OPTIONS = "--";

    /** Each option is a list of its name and values. */
    private record Part(List<List<String>> options, List<String> command) {
        List<String> words() {
            List<String> words = new ArrayList<>();
            options.forEach(words::addAll);
            words.addAll(command);
            return words;
        }
    }

    private final CommandSpec run;
    private final Deque<String> words;
    private final List<Part> parts = new ArrayList<>();
    private final List<String> ignored = new ArrayList<>();
    private boolean asMpirun;
    private boolean hasAppfile;

    LaunchLine(CommandSpec run, List<String> line) {
        this.run = run;
        words = new ArrayDeque<>(line);
        do {
            Part part = new Part(new ArrayList<>(), new ArrayList<>());
            parts.add(part);
            while (!words.isEmpty()
                    && words.peek().startsWith("-")
                    && !words.peek().equals(END_OF_OPTIONS)) {
                readOption(words.remove(), part);
            }
            boolean untouched = !asMpirun && !hasAppfile && END_OF_OPTIONS.equals(words.peek());
            while (!words.isEmpty() && (untouched || !isAtSeparator())) {
                part.command.add(words.remove());
            }
            if (part.command.isEmpty() && (parts.size() > 1 || !words.isEmpty())) {
                throw refusal("a program is missing beside a ':'. Write as in: -n 1 Master.java : -n 4 Worker.java");
            }
        } while (words.poll() != null);
    }

    /** Returns the words of each program's part. */
    List<List<String>> parts() {
        return parts.stream().map(Part::words).toList();
    }

    /** Returns the options that were left out. */
    List<String> ignored() {
        return ignored;
    }

    /** Under {@code tutti run}, a colon is the program's own argument unless another program's part starts after it. */
    private boolean isAtSeparator() {
        if (!":".equals(words.peek())) {
            return false;
        }
        String next = words.stream().skip(1).findFirst().orElse("");
        String name = next.split("=", 2)[0];
        return asMpirun
                || hasAppfile
                || next.matches("(.*/)?java|[^-].*\\.(java|jar)|-n\\d+|-J-.+")
                || (next.startsWith("-") && (find(name) != null || isDistinctFlag(withoutDashes(name))));
    }

    /** Leaves out the flags that any program might have too, as in {@code Cut -d : -f 2} or {@code : --verbose}. */
    private static boolean isDistinctFlag(String name) {
        return (name.length() > 1 || name.equals("N")) && MpirunFlag.of(name, "") instanceof Alias;
    }

    private void readOption(String word, Part part) {
        int equals = word.indexOf('=');
        String name = equals < 0 ? word : word.substring(0, equals);
        OptionSpec option = find(name);
        if (option != null) {
            List<String> given = new ArrayList<>();
            given.add(option.longestName() + word.substring(name.length()));
            for (int i = equals < 0 ? 0 : 1; i < option.arity().min() && !words.isEmpty(); i++) {
                given.add(words.remove());
            }
            asMpirun |= option.longestName().equals("--as-mpirun");
            // Scripts repeat options, or give two of mpirun's that stand for the same one.
            if (option.isMultiValue() || !part.options.contains(given)) {
                add(given, !Collections.disjoint(List.of(option.names()), PROGRAM_OPTIONS), part);
            }
            return;
        }
        String bare = withoutDashes(name);
        String attached = equals < 0 ? null : word.substring(equals + 1);
        MpirunFlag flag = MpirunFlag.of(bare, attached != null ? attached : words.isEmpty() ? "" : words.peek());
        if (flag instanceof Alias alias) {
            List<String> values = values(name, attached, alias.values());
            for (String each : List.of(alias.words().split(" ", -1)).reversed()) {
                if (!each.isEmpty()) {
                    words.push(substitute(each, values));
                }
            }
        } else if (flag instanceof Ignored(int count)) {
            ignored.add((name + " " + String.join(" ", values(name, attached, count))).strip());
        } else if (flag instanceof Refused(String advice)) {
            throw refusal("Tutti has nothing like " + name + ", and the job would differ without it. " + advice);
        } else if (bare.equals("app") || bare.equals("configfile")) {
            readAppfile(name, Path.of(values(name, attached, 1).getFirst()));
        } else {
            // Its value is attached, as in -J-Xmx2g, or else the parser will refuse it.
            add(List.of(word), word.length() > 2 && PROGRAM_OPTIONS.contains(word.substring(0, 2)), part);
        }
    }

    /** As for mpirun, an option may have one dash or two. */
    private @Nullable OptionSpec find(String name) {
        OptionSpec option = run.optionsMap().get(name);
        return option != null ? option : run.optionsMap().get(name.startsWith("--") ? name.substring(1) : "-" + name);
    }

    private static String withoutDashes(String name) {
        return name.substring(name.startsWith("--") ? 2 : 1);
    }

    private void add(List<String> option, boolean isProgramOption, Part part) {
        List<List<String>> first = parts.getFirst().options;
        if (isProgramOption || parts.size() == 1) {
            part.options.add(option);
        } else if (!first.contains(option)) {
            for (List<String> earlier : first) {
                // Only --mca has two values.
                if (earlier.size() == 3 && option.size() == 3 && earlier.get(1).equals(option.get(1))) {
                    throw refusal("--mca " + option.get(1) + " is given as both " + earlier.get(2) + " and "
                            + option.get(2) + ". A parameter holds for all programs of a job.");
                }
            }
            first.add(option);
        }
    }

    private List<String> values(String name, @Nullable String attached, int count) {
        List<String> values = new ArrayList<>();
        if (attached != null && count == 0) {
            throw refusal(name + " takes no value.");
        } else if (attached != null) {
            values.add(attached);
        }
        while (values.size() < count) {
            if (words.isEmpty()) {
                throw refusal(name + " lacks a value.");
            }
            values.add(words.remove());
        }
        return values;
    }

    private static String substitute(String template, List<String> values) {
        String[] pieces = template.split("\\$", -1);
        StringBuilder word = new StringBuilder(pieces[0]);
        for (int i = 1; i < pieces.length; i++) {
            word.append(values.get(pieces[i].charAt(0) - '1')).append(pieces[i].substring(1));
        }
        return word.toString();
    }

    /** Each line of the file is one program's part. */
    private void readAppfile(String option, Path file) {
        if (hasAppfile) {
            throw refusal(option + " " + file + ": a job has only one file of programs.");
        }
        hasAppfile = true;
        List<String> lines;
        try {
            lines = Files.readAllLines(file);
        } catch (IOException e) {
            throw refusal(option + ": there is no readable text file " + file.toAbsolutePath() + ".");
        }
        boolean isFirst = true;
        for (String line : lines) {
            String part = line.replaceFirst("(^|\\s)(#|//).*", "").strip();
            if (!part.isEmpty()) {
                words.addAll(List.of(((isFirst ? "" : ": ") + part).split("\\s+")));
                isFirst = false;
            }
        }
    }

    private ParameterException refusal(String message) {
        return new ParameterException(run.commandLine(), message);
    }
}
