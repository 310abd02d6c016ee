package dev.tutti.launcher.command;

import dev.tutti.Application;
import dev.tutti.launcher.UsageException;
import dev.tutti.launcher.command.JavaCommandLine.Form;
import dev.tutti.launcher.job.AppContext;
import dev.tutti.launcher.job.ApplicationResolver;
import dev.tutti.launcher.program.ClassPath;
import dev.tutti.launcher.program.Distribution;
import dev.tutti.launcher.program.ExecutableJar;
import dev.tutti.launcher.program.ModulePath;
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
    private final List<String> debugOptions;
    private final DialectOption api;
    private final JobFolder folder;
    private final AtomicInteger resolved = new AtomicInteger();

    /**
     * @param jobJvmOptions those that all of the job's programs get
     * @param debugOptions the same, but they override a program's own
     */
    CommandResolver(List<String> jobJvmOptions, List<String> debugOptions, DialectOption api, JobFolder folder) {
        this.jobJvmOptions = jobJvmOptions;
        this.debugOptions = debugOptions;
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
        Path base = Objects.requireNonNullElse(directory, Path.of("")).toAbsolutePath();
        try {
            return resolve(ranks, JavaCommandLine.of(command, base), ownJvmOptions, given, directory, base);
        } catch (UsageException e) {
            // The folder alone is no fault, as only the ranks' hosts need it.
            throw directory == null || Files.isDirectory(base)
                    ? e
                    : new UsageException(e.getMessage() + "\nThis host has no folder " + base + " for --wdir.", e);
        }
    }

    private AppContext resolve(
            int ranks,
            JavaCommandLine line,
            List<String> ownJvmOptions,
            @Nullable ClassPath given,
            @Nullable Path directory,
            Path base)
            throws IOException {
        List<String> jvmOptions = new ArrayList<>(jobJvmOptions);
        jvmOptions.addAll(ownJvmOptions);
        jvmOptions.addAll(line.jvmOptions());
        jvmOptions.addAll(api.jvmOptions());
        jvmOptions.addAll(debugOptions);
        ModulePath modules = ModulePath.of(jvmOptions, base);
        ClassPath classPath = modules.locations().then(classPath(line, given, directory, base));
        Program program = switch (line.form()) {
            case CLASS -> Program.ofClass(line.program(), classPath, api.ofProgram());
            case MODULE -> {
                jvmOptions.addAll(modules.launchOptions(line.program()));
                yield Program.ofClass(modules.mainClass(line.program()), classPath, api.ofProgram());
            }
            case JAR -> {
                Path file = file(line, base);
                ExecutableJar jar = ExecutableJar.read(file);
                jvmOptions.addAll(jar.jvmOptions());
                yield Program.ofClass(jar.mainClass(), ClassPath.of(file).then(classPath), api.ofProgram());
            }
            case SOURCE -> compile(line, file(line, base), classPath, jvmOptions);
        };
        if (modules.requiresTutti()) {
            // Each program's class path starts with its dialect of package mpi.
            ClassPath dialect = ClassPath.of(program.classPath().entries().getFirst());
            jvmOptions.addAll(modules.optionsWith(folder.withoutColons(dialect.then(Distribution.library()))));
        }
        return new AppContext(ranks, program, line.arguments(), jvmOptions, Map.of(), directory);
    }

    private static ClassPath classPath(
            JavaCommandLine line, @Nullable ClassPath given, @Nullable Path directory, Path base) {
        ClassPath named = line.classPath() == null ? given : ClassPath.parse(line.classPath(), base);
        if (line.form() == Form.JAR || line.form() == Form.MODULE) {
            return named == null ? ClassPath.of() : named;
        } else if (!line.namesJava()) {
            return named == null ? ClassPath.ofOption(ClassPath.byDefault(), directory) : named;
        }
        // Open MPI's mpirun adds the current folder to any class path of java, and launch lines rely on that.
        return (named == null ? ClassPath.parse(ClassPath.byDefault(), base) : named).then(ClassPath.of(base));
    }

    /** Finds a jar or a source file where the ranks work. Without {@code java}, it may be in this folder too. */
    private static Path file(JavaCommandLine line, Path base) {
        Path file = base.resolve(line.program());
        Path here = Path.of(line.program()).toAbsolutePath();
        if (!line.namesJava() && !Files.exists(file) && Files.exists(here)) {
            file = here;
        }
        if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
            throw new UsageException("there is no readable file " + file + ".");
        }
        return file;
    }

    private Program compile(JavaCommandLine line, Path file, ClassPath classPath, List<String> jvmOptions)
            throws IOException {
        List<String> options = new ArrayList<>(jvmOptions);
        if (line.sourceVersion() != null) {
            options.add("--source=" + line.sourceVersion());
        }
        // Two source files may have classes of one name, so each has a folder of its own.
        Path classes = Files.createDirectories(folder.classes().resolve(Integer.toString(resolved.getAndIncrement())));
        // The compiler's messages name the file as the user did.
        Path named = Path.of(line.program());
        return Program.ofSource(
                named.toAbsolutePath().equals(file) ? named : file, classPath, options, api.ofProgram(), classes);
    }
}
