package dev.tutti.launcher.placement;

import java.util.BitSet;

/** A process while it is being placed: first it gets a host, then processors there, and last its rank. */
final class MappedProcess {
    final MappedHost host;

    /** The processors of what it is mapped to, and later of what it is bound to. Empty stands for the whole host. */
    BitSet processors = new BitSet();

    MappedProcess(MappedHost host) {
        this.host = host;
    }

    /** Returns which of its host's resources of a kind it starts on. */
    int indexOf(Resource resource) {
        return processors.isEmpty()
                ? 0
                : host.topology.indexes(resource, processors).nextSetBit(0);
    }
}
