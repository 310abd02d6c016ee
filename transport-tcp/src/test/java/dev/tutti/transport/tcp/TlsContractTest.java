package dev.tutti.transport.tcp;

import dev.tutti.transport.TransportComponent;

/** The contract holds for the connections between hosts too. */
class TlsContractTest extends TcpContractTest {
    @Override
    protected TransportComponent component() {
        return new TcpComponent(true);
    }

    @Override
    protected int repeats(int usual) {
        return Math.max(1, usual / 40);
    }

    @Override
    protected int garbagePerFrame() {
        return 8192;
    }
}
