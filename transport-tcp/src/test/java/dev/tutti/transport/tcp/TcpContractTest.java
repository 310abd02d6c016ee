package dev.tutti.transport.tcp;

import dev.tutti.transport.TransportComponent;
import dev.tutti.transport.contract.Settings;
import dev.tutti.transport.contract.TransportContract;

class TcpContractTest extends TransportContract {
    @Override
    protected TransportComponent component() {
        return new TcpComponent();
    }

    @Override
    protected Settings cramped() {
        return Settings.DEFAULTS.with(TcpComponent.FRAME_SIZE, 1024L);
    }
}
