package dev.tutti.launcher.command;

import dev.tutti.launcher.UsageException;
import dev.tutti.launcher.program.ClassPath;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** What follows a colon in {@code prog1 : prog2}. */
final class LaterProgram {
    @Mixin
    ProgramOptions options = new ProgramOptions();

    @Option(names = {"-cp", "-classpath", "--class-path"})
    private @Nullable String classPath;

    @Parameters(paramLabel = "PROGRAM", arity = "1..*")
    List<String> command = new ArrayList<>();

    static LaterProgram parse(List<String> words) {
        LaterProgram program = new LaterProgram();
        try {
            new CommandLine(program)
                    .setExpandAtFiles(false)
                    .setStopAtPositional(true)
                    .parseArgs(words.toArray(new String[0]));
        } catch (ParameterException e) {
            throw new UsageException("in \": " + String.join(" ", words) + "\": " + e.getMessage(), e);
        }
        program.options.check();
        return program;
    }

    /** Returns its own {@code -cp}, or else the first program's, if there is one. */
    @Nullable
    ClassPath classPath(SettingOptions first) {
        return classPath == null
                ? first.givenClassPath(options.directory)
                : ClassPath.ofOption(classPath, options.directory);
    }
}
