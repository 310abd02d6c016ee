package dev.tutti.mca.source;

/** The kinds of source, from weakest to strongest. */
public enum Precedence {
    CONFIG,
    MCA_FILE,
    OPEN_MPI_ENVIRONMENT,
    ENVIRONMENT,
    /** The launcher's flags and system properties, as a rank sees them. */
    LAUNCHER,
    PROPERTY,
    CODE;

    /** Returns whether it is a file, which many jobs may share. */
    public boolean isFile() {
        return this == CONFIG || this == MCA_FILE;
    }

    /** Returns whether Open MPI may read the same source. */
    public boolean isSharedWithOpenMpi() {
        return this == MCA_FILE || this == OPEN_MPI_ENVIRONMENT;
    }
}
