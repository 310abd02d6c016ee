package dev.tutti.transport.shm;

import dev.tutti.transport.TransportComponent;
import dev.tutti.transport.contract.Settings;
import dev.tutti.transport.contract.TransportContract;

class ShmContractTest extends TransportContract {
    @Override
    protected TransportComponent component() {
        return new ShmComponent();
    }

    @Override
    protected Settings cramped() {
        return Settings.DEFAULTS.with(ShmComponent.RING_SIZE, 4096L);
    }
}
