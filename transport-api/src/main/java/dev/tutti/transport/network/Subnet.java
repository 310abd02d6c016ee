package dev.tutti.transport.network;

import java.net.InetAddress;

/** The addresses whose first bits are those of one address. */
public record Subnet(InetAddress address, int bits) {
    /** Returns whether it holds an address; one of the other IP version it never does. */
    public boolean contains(InetAddress other) {
        byte[] ours = address.getAddress();
        byte[] theirs = other.getAddress();
        boolean same = ours.length == theirs.length;
        for (int bit = 0; same && bit < bits; bit++) {
            same = ((ours[bit / 8] ^ theirs[bit / 8]) & (0x80 >> (bit % 8))) == 0;
        }
        return same;
    }
}
