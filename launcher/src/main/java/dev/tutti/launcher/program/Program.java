package dev.tutti.launcher.program;

import dev.tutti.launcher.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/** Compiled code that ranks can run. Of Tutti, its class path has at most a dialect of package mpi. */
public record Program(String mainClass, ClassPath classPath) {
    /**
     * Finds what the user named: a source file, a jar or a class.
     *
     * @param given the class path on the command line, if there is one
     * @param dialect null, to take the one that the program is written in
     * @param classes an empty folder for whatever has to be compiled
     */
    public static Program resolve(
            String name, @Nullable ClassPath given, List<String> jvmOptions, @Nullable Dialect dialect, Path classes)
            throws IOException {
        Path file = Path.of(name);
        ClassPath classPath = given == null ? ClassPath.byDefault() : given;
        if (name.toLowerCase(Locale.ROOT).endsWith(".java")) {
            return SourceCompiler.compile(existing(file), classPath, jvmOptions, dialect, classes);
        }
        if (ClassPath.isJar(file)) {
            ClassPath jar = ClassPath.of(existing(file).toAbsolutePath());
            return checked(mainClassOf(file), given == null ? jar : jar.then(given), dialect);
        }
        return checked(name, classPath, dialect);
    }

    private static Program checked(String mainClass, ClassPath classPath, @Nullable Dialect dialect)
            throws IOException {
        if (!classPath.contains(mainClass.replace('.', '/') + ".class")) {
            throw new UsageException("there is no class " + mainClass + " on the class path " + classPath
                    + ". Give App.java, app.jar, or a class's full name after -cp PATH.");
        }
        Dialect chosen = dialect != null ? dialect : DialectScan.of(mainClass, classPath);
        return new Program(mainClass.replace('/', '.'), chosen.classPath().then(classPath));
    }

    private static Path existing(Path file) {
        if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
            throw new UsageException("there is no readable file " + file.toAbsolutePath() + ".");
        }
        return file;
    }

    private static String mainClassOf(Path file) {
        try (JarFile jar = new JarFile(file.toFile())) {
            Manifest manifest = jar.getManifest();
            String name = manifest == null ? null : manifest.getMainAttributes().getValue(Attributes.Name.MAIN_CLASS);
            if (name == null) {
                throw new UsageException(
                        file + " has no Main-Class in its manifest. Name the class: -cp " + file + " MainClass");
            }
            return name.strip();
        } catch (IOException e) {
            throw new UsageException(file + " is not a valid jar: " + e.getMessage(), e);
        }
    }
}
