package dev.tutti.transport.verbs.ibv;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.nio.ByteBuffer;

/**
 * An active port of a device, with one of its GIDs.
 *
 * @param mtu as {@code enum ibv_mtu}
 * @param gigabits the link's speed, or 0 if that is not known
 * @param needsGrh whether packets to and from it need a global routing header, as on RoCE and on many virtual functions
 */
public record DevicePort(
        String device,
        int number,
        int gidIndex,
        Kind kind,
        Gid gid,
        int lid,
        int mtu,
        long maxMessage,
        int gigabits,
        boolean needsGrh) {
    /** What a port speaks, from the least wanted to the most. */
    public enum Kind {
        ROCE_V1,
        ROCE_V2,
        INFINIBAND
    }

    /** A global address, which on RoCE is an IPv6 address, or an IPv4 address mapped to one. */
    public record Gid(long prefix, long suffix) {
        public boolean isIpv4() {
            return prefix == 0 && suffix >>> 32 == 0xffff;
        }

        public boolean isLinkLocal() {
            return prefix >>> 48 == 0xfe80;
        }

        public static Gid of(InetAddress address) {
            ByteBuffer bytes = ByteBuffer.wrap(address.getAddress());
            return address instanceof Inet4Address
                    ? new Gid(0, 0xffffL << 32 | Integer.toUnsignedLong(bytes.getInt()))
                    : new Gid(bytes.getLong(), bytes.getLong());
        }
    }

    @Override
    public String toString() {
        String speaks = switch (kind) {
            case ROCE_V1 -> "RoCE v1";
            case ROCE_V2 -> "RoCE v2";
            case INFINIBAND -> "InfiniBand";
        };
        return device + " port " + number + " GID " + gidIndex + " (" + speaks + ", " + gigabits + " Gbit/s, MTU "
                + (128 << mtu) + ")";
    }
}
