package dev.tutti.launcher.program;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.MethodRefEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Finds the dialect that a compiled program was written in, by the methods of package {@code mpi} that it calls. It reads
 * the main class, then the classes that this names, and so on, until a call decides.
 */
final class DialectScan {
    /** A program that shows no dialect in so many classes is not kept waiting while all of its libraries are read. */
    private static final int MOST_CLASSES = 500;

    /** mpiJava's names begin with a capital, and of Open MPI's only these do. */
    private static final Set<String> CAPITALISED_IN_OPEN_MPI = Set.of("Init", "InitThread", "Finalize");

    private static final Set<String> ONLY_IN_OPEN_MPI = Set.of("getRank", "getSize");

    private DialectScan() {}

    /** Returns Open MPI's dialect if nothing decides. */
    static Dialect of(String mainClass, ClassPath classPath) throws IOException {
        Deque<String> unread = new ArrayDeque<>(List.of(mainClass.replace('.', '/')));
        Set<String> named = new HashSet<>(unread);
        try (URLClassLoader loader = classPath.loader()) {
            int read = 0;
            while (read < MOST_CLASSES && !unread.isEmpty()) {
                URL file = loader.findResource(unread.remove() + ".class");
                if (file == null) {
                    continue;
                }
                read++;
                for (PoolEntry entry : constants(file)) {
                    if (entry instanceof MethodRefEntry method && isInPackageMpi(method.owner())) {
                        String name = method.name().stringValue();
                        if (ONLY_IN_OPEN_MPI.contains(name)) {
                            return Dialect.MPI;
                        } else if (Character.isUpperCase(name.charAt(0)) && !CAPITALISED_IN_OPEN_MPI.contains(name)) {
                            return Dialect.MPJ;
                        }
                    } else if (entry instanceof ClassEntry type
                            && !isInPackageMpi(type)
                            && named.add(type.asInternalName())) {
                        unread.add(type.asInternalName());
                    }
                }
            }
        }
        return Dialect.MPI;
    }

    private static boolean isInPackageMpi(ClassEntry type) {
        String name = type.asInternalName();
        return name.startsWith("mpi/") && name.lastIndexOf('/') == "mpi".length();
    }

    private static Iterable<PoolEntry> constants(URL file) throws IOException {
        try (InputStream bytes = file.openStream()) {
            return ClassFile.of().parse(bytes.readAllBytes()).constantPool();
        } catch (IllegalArgumentException _) {
            // The rank's JVM says what is wrong with the class, if the program ever loads it.
            return List.of();
        }
    }
}
