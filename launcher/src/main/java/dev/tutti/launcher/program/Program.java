package dev.tutti.launcher.program;

import dev.tutti.launcher.UsageException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Compiled code that ranks can run.
 *
 * @param classPath has the program's {@linkplain ModulePath modules} too, so that the launcher finds its classes and
 *     resources in one place. Of Tutti, it has at most a dialect of package mpi.
 */
public record Program(String mainClass, ClassPath classPath) {
    /** Finds a class. Without a dialect, it takes the one that the program is written in. */
    public static Program ofClass(String mainClass, ClassPath classPath, @Nullable Dialect dialect) throws IOException {
        if (!classPath.contains(mainClass.replace('.', '/') + ".class")) {
            throw new UsageException("there is no class " + mainClass + " on the class path " + classPath
                    + ". Give App.java, app.jar, or a class's full name after -cp PATH.");
        }
        Dialect chosen = dialect != null ? dialect : DialectScan.of(mainClass, classPath);
        return new Program(mainClass.replace('/', '.'), chosen.classPath().then(classPath));
    }

    /**
     * Compiles a source file.
     *
     * @param javaOptions those that {@code java} would be given
     * @param classes an empty folder for the result
     */
    public static Program ofSource(
            Path file, ClassPath classPath, List<String> javaOptions, @Nullable Dialect dialect, Path classes)
            throws IOException {
        return SourceCompiler.compile(file, classPath, javaOptions, dialect, classes);
    }
}
