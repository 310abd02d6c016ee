package dev.tutti.launcher.program;

import dev.tutti.launcher.UsageException;
import java.util.List;
import java.util.Locale;

/** The two APIs that call themselves package {@code mpi}. Each has a folder in {@code lib}, and a program sees one. */
public enum Dialect {
    MPI("Open MPI"),
    MPJ("MPJ Express");

    /** Asks for MPJ Express's arguments. It does not start with "tutti.", as such properties are read as parameters. */
    private static final String PROPERTY = "dev.tutti.api";

    private final String origin;

    Dialect(String origin) {
        this.origin = origin;
    }

    public static Dialect ofThisRank() {
        return MPJ.name().equals(System.getProperty(PROPERTY)) ? MPJ : MPI;
    }

    /** Returns the dialect whose package {@code mpi} this JVM loads. */
    public static Dialect onClassPath() {
        return String.valueOf(ClassLoader.getSystemResource("mpi/MPI.class")).contains("/lib/mpj/") ? MPJ : MPI;
    }

    /** Returns its jar. That goes first on a class path, ahead of the original that an old launch line names. */
    public ClassPath classPath() {
        ClassPath jars = Distribution.jarsOf(toString());
        if (jars.entries().isEmpty()) {
            throw new UsageException("this distribution has no jar in lib/" + this + ".");
        }
        return jars;
    }

    public List<String> jvmOptions() {
        return this == MPI ? List.of() : List.of("-D" + PROPERTY + "=" + name());
    }

    /** Returns what {@code main} gets ahead of the program's own arguments. */
    public List<String> leadingArguments(String rank) {
        return this == MPI ? List.of() : List.of(rank, System.getenv("TUTTI_SIZE"), "smpdev");
    }

    public Dialect other() {
        return this == MPI ? MPJ : MPI;
    }

    /** Returns the advice for a program that needs this one. */
    public String advice() {
        return "The program seems to be written for " + origin + "'s Java API. Give tutti the option --api " + this
                + ".";
    }

    /** Returns whether an error says that one of the dialects' packages lacks something. */
    public static boolean isMismatch(Throwable error) {
        return (error instanceof IncompatibleClassChangeError || error instanceof ClassNotFoundException)
                && String.valueOf(error.getMessage()).matches("(?s)(.*[^\\w./])?(mpi|mpjbuf|mpjdev|xdev)[./][A-Z].*");
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
