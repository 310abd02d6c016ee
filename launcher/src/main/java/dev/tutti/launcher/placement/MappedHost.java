package dev.tutti.launcher.placement;

/** A host while a job is being placed. */
final class MappedHost {
    /** With the slots that all of the job's programs share. */
    final Node node;

    /** Names of one machine share one instance. */
    HostTopology topology = HostTopology.UNKNOWN;

    int ranks;

    MappedHost(Node node) {
        this.node = node;
    }
}
