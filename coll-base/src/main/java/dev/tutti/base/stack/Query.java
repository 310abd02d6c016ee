package dev.tutti.base.stack;

import dev.tutti.Topology;
import dev.tutti.coll.CollQuery;
import dev.tutti.coll.Membership;
import dev.tutti.mca.Component;
import dev.tutti.mca.Parameters;
import dev.tutti.mca.config.Configuration;
import java.util.Optional;
import java.util.Set;

/** What one component is told about a communicator when it is asked for an offer. */
record Query(Membership membership, Configuration configuration, Parameters parameters, int verbosity)
        implements CollQuery {
    @Override
    public Parameters parametersOf(Component extension) {
        return configuration.parameters(extension);
    }

    @Override
    public int rank() {
        return membership.rank();
    }

    @Override
    public int size() {
        return membership.size();
    }

    @Override
    public int remoteSize() {
        return membership.remoteSize();
    }

    @Override
    public String host(int rank) {
        return membership.host(rank);
    }

    @Override
    public Optional<Topology> topology() {
        return membership.topology();
    }

    @Override
    public int jobRank(int rank) {
        return membership.jobRank(rank);
    }

    @Override
    public Set<String> attributes() {
        return membership.attributes();
    }
}
