package dev.tutti.launcher.placement;

/** A host while a job is being placed. */
final class MappedHost {
    /** With the slots that all of the job's programs share. */
    final Node node;

    /** Its place in the job's list of hosts. */
    final int index;

    /** Names of one machine share one instance. */
    Topology topology = Topology.UNKNOWN;

    int ranks;

    MappedHost(Node node, int index) {
        this.node = node;
        this.index = index;
    }
}
