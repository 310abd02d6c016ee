package dev.tutti.launcher.command;

import dev.tutti.Application;
import dev.tutti.launcher.job.AppContext;
import dev.tutti.launcher.job.ApplicationResolver;
import dev.tutti.launcher.program.ClassPath;
import dev.tutti.launcher.program.Program;
import dev.tutti.launcher.rank.JobFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Turns the words that name a program, such as {@code java -Xmx1g Main 3}, into something that ranks can run. */
final class CommandResolver implements ApplicationResolver {
    private final List<String> jobJvmOptions;
    private final DialectOption api;
    private final JobFolder folder;
    private final AtomicInteger resolved = new AtomicInteger();

    /** @param jobJvmOptions those that all of the job's programs get */
    CommandResolver(List<String> jobJvmOptions, DialectOption api, JobFolder folder) {
        this.jobJvmOptions = jobJvmOptions;
        this.api = api;
        this.folder = folder;
    }

    @Override
    public AppContext resolve(Application application, AppContext parent) throws IOException {
        return resolve(
                        application.ranks(),
                        application.command(),
                        List.of(),
                        parent.program().classPath(),
                        application.directory().orElse(parent.directory()))
                .withVariables(parent.environment());
    }

    /**
     * @param ownJvmOptions those of {@code -J} that only this program gets
     * @param given the class path, unless the command has one
     */
    AppContext resolve(
            int ranks,
            List<String> command,
            List<String> ownJvmOptions,
            @Nullable ClassPath given,
            @Nullable Path directory)
            throws IOException {
        JavaCommandLine line = JavaCommandLine.of(command.getFirst(), command.subList(1, command.size()));
        List<String> jvmOptions = new ArrayList<>(jobJvmOptions);
        jvmOptions.addAll(ownJvmOptions);
        jvmOptions.addAll(line.jvmOptions());
        jvmOptions.addAll(api.jvmOptions());
        ClassPath classPath = line.classPath() == null ? given : ClassPath.parse(line.classPath());
        if (line.namesJava() && !ClassPath.isJar(Path.of(line.program()))) {
            // Open MPI's mpirun adds the current folder to any class path of java, and launch lines rely on that.
            classPath =
                    Objects.requireNonNullElse(classPath, ClassPath.byDefault()).then(ClassPath.parse(""));
        }
        // Two source files may have classes of one name, so each has a folder of its own.
        Path classes = Files.createDirectories(folder.classes().resolve(Integer.toString(resolved.getAndIncrement())));
        Program program = Program.resolve(line.program(), classPath, jvmOptions, api.ofProgram(), classes);
        return new AppContext(ranks, program, line.arguments(), jvmOptions, Map.of(), directory);
    }
}
