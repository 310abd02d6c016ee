package dev.tutti.launcher.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import dev.tutti.launcher.UsageException;
import java.io.IOException;
import java.io.StringWriter;
import java.lang.module.ModuleFinder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import javax.tools.ForwardingJavaFileObject;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;

/** Compiles a source file, and the sources beside it that it uses, by the rules of {@code java App.java}. */
final class SourceCompiler {
    private SourceCompiler() {}

    /** Compiles in the given dialect or, without one, in the dialect that fits. */
    static Program compile(
            Path file, ClassPath classPath, List<String> javaOptions, @Nullable Dialect given, Path classes)
            throws IOException {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        try (StandardJavaFileManager files = javac.getStandardFileManager(null, null, UTF_8)) {
            List<JavaFileObject> source = List.of(
                    new MainSource(files.getJavaFileObjects(file).iterator().next()));
            List<String> options = options(javaOptions);
            // Errors are left to the second pass, which needs the package to find the other sources.
            JavacTask parser = (JavacTask) javac.getTask(new StringWriter(), files, _ -> {}, options, null, source);
            CompilationUnitTree unit = parser.parse().iterator().next();
            String packageName = Objects.toString(unit.getPackageName(), "");

            files.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of(sourceRoot(file, packageName)));
            files.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, List.of(classes));
            Dialect dialect = given != null ? given : Dialect.MPI;
            String errors =
                    errors(javac, files, options, source, dialect.classPath().then(classPath));
            if (!errors.isEmpty()) {
                dialect = dialect.other();
                String others = errors(
                        javac, files, options, source, dialect.classPath().then(classPath));
                if (given != null || !others.isEmpty()) {
                    // Where the dialect is open, the one with less to complain of is the program's.
                    String shown = given == null
                                    && others.lines().count() < errors.lines().count()
                            ? others
                            : errors;
                    throw new UsageException(
                            file + " does not compile:\n" + shown + (others.isEmpty() ? "\n" + dialect.advice() : ""));
                }
            }
            return new Program(
                    (packageName.isEmpty() ? "" : packageName + ".") + mainClass(unit, file),
                    dialect.classPath().then(ClassPath.of(classes)).then(classPath));
        }
    }

    /** Compiles, and returns the compiler's messages if that has failed, or else nothing. */
    private static String errors(
            JavaCompiler javac,
            StandardJavaFileManager files,
            List<String> options,
            List<JavaFileObject> source,
            ClassPath classPath)
            throws IOException {
        files.setLocationFromPaths(
                StandardLocation.CLASS_PATH,
                classPath.then(Distribution.library()).entries());
        StringWriter messages = new StringWriter();
        return javac.getTask(messages, files, null, options, null, source).call()
                ? ""
                : messages.toString().stripTrailing();
    }

    private static List<String> options(List<String> javaOptions) {
        List<String> options = new ArrayList<>(List.of("-g", "-proc:none", "-nowarn", "-Xprefer:source"));
        for (String option : javaOptions) {
            if (option.equals("--enable-preview")) {
                options.addAll(
                        0, List.of(option, "--source=" + Runtime.version().feature()));
            } else if (option.startsWith("--source=") || option.startsWith("--add-exports=")) {
                options.add(option);
            } else if (option.startsWith("--add-modules=")) {
                // The compiler finds the program's own modules on the class path.
                for (String module : option.substring(option.indexOf('=') + 1).split(",", -1)) {
                    if (module.equals("ALL-SYSTEM")
                            || ModuleFinder.ofSystem().find(module).isPresent()) {
                        options.add("--add-modules=" + module);
                    }
                }
            }
        }
        return options;
    }

    /** The top of the package's folders; or the file's own folder, if it does not lie where its package says. */
    private static Path sourceRoot(Path file, String packageName) throws IOException {
        Path folder = Objects.requireNonNull(file.toRealPath().getParent());
        Path packageFolders = Path.of(packageName.replace('.', '/'));
        if (packageName.isEmpty() || !folder.endsWith(packageFolders)) {
            return folder;
        }
        return folder.resolve("../".repeat(packageFolders.getNameCount())).normalize();
    }

    /** The first class if it declares main, else the one named like the file, else the first. */
    private static String mainClass(CompilationUnitTree unit, Path file) {
        ClassTree chosen = null;
        for (Tree declaration : unit.getTypeDecls()) {
            if (declaration instanceof ClassTree type
                    && (chosen == null || (!declaresMain(chosen) && file.endsWith(type.getSimpleName() + ".java")))) {
                chosen = type;
            }
        }
        if (chosen == null) {
            throw new UsageException(file + " declares no class and no main method.");
        }
        return chosen.getSimpleName().toString();
    }

    private static boolean declaresMain(ClassTree type) {
        return type.getMembers().stream()
                .anyMatch(member ->
                        member instanceof MethodTree method && method.getName().contentEquals("main"));
    }

    /** A file whose public class may have any name, and which may start with a byte order mark or with "#!". */
    private static final class MainSource extends ForwardingJavaFileObject<JavaFileObject> {
        MainSource(JavaFileObject file) {
            super(file);
        }

        @Override
        public Kind getKind() {
            return Kind.SOURCE;
        }

        @Override
        public boolean isNameCompatible(String simpleName, Kind kind) {
            return kind == Kind.SOURCE && !simpleName.endsWith("-info");
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) throws IOException {
            String text = super.getCharContent(ignoreEncodingErrors).toString();
            if (text.startsWith("#!")) {
                return "//" + text.substring(2);
            }
            return text.startsWith("\uFEFF") ? text.substring(1) : text;
        }
    }
}
