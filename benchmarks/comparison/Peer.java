import java.util.Locale;

/** A native MPI. */
enum Peer {
    OPENMPI("Open MPI", "openmpi=5"),
    MPICH("MPICH", "mpich=5"),
    /** The Open MPI on the PATH, such as Debian's. */
    SYSTEM("system Open MPI", "");

    final String label;
    final String condaPackage;

    Peer(String label, String condaPackage) {
        this.label = label;
        this.condaPackage = condaPackage;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
