package dev.tutti.runtime.group;

import dev.tutti.transport.Endpoint;
import dev.tutti.transport.Transport;
import java.util.function.IntPredicate;

/** A transport that has an address and says whom it reaches, but carries nothing. */
public final class IdleTransport implements Transport {
    private final byte[] address;
    private final IntPredicate reached;

    public IdleTransport(byte[] address, IntPredicate reached) {
        this.address = address;
        this.reached = reached;
    }

    @Override
    public byte[] address() {
        return address;
    }

    @Override
    public boolean reaches(int peer, byte[] peerAddress) {
        return reached.test(peer);
    }

    @Override
    public Endpoint endpoint(int peer, byte[] peerAddress) {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean poll() {
        return false;
    }

    @Override
    public boolean arm() {
        return true;
    }

    @Override
    public void disarm() {}

    @Override
    public void close() {}
}
