package dev.tutti.system.rdma;

import dev.tutti.transport.TransportComponent;
import dev.tutti.transport.contract.Settings;
import dev.tutti.transport.contract.TransportContract;
import java.time.Duration;
import java.util.Map;

class VerbsContractOnDevice extends TransportContract {
    @Override
    protected TransportComponent component() {
        return Verbs.COMPONENT;
    }

    /** Only a timeout shows that a peer closed before first use. */
    @Override
    protected Settings impatient() {
        return Verbs.settings(Map.of("connect_timeout", Duration.ofSeconds(1)));
    }

    /** Three peers' credits are more than the buffers, so senders meet an empty receive queue. */
    @Override
    protected Settings cramped() {
        return Verbs.settings(Map.of("frame_size", 1024L, "buffers", 8, "credits", 4));
    }

    @Override
    protected int repeats(int usual) {
        return usual / 25;
    }

    @Override
    protected int ownThreads() {
        return 1;
    }
}
