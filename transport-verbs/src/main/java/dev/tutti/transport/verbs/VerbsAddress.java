package dev.tutti.transport.verbs;

import dev.tutti.transport.verbs.ibv.DevicePort;
import dev.tutti.transport.verbs.ibv.Partition;
import java.nio.ByteBuffer;
import java.util.Optional;

/**
 * Where a rank takes {@linkplain ConnectMessage connect messages}, and the limits that its peers must keep to.
 *
 * @param id random, so that a connect message serves for this opening of the transport only
 */
record VerbsAddress(
        long id,
        DevicePort.Kind kind,
        DevicePort.Gid gid,
        int lid,
        boolean needsGrh,
        int partitionKey,
        int queuePair,
        int queueKey,
        int mtu,
        int reads,
        int maxPayload,
        int credits) {
    static final int MIN_PAYLOAD = 1024;
    static final int MAX_CREDITS = 255;

    private static final int BYTES = 3 * Long.BYTES + 10 * Integer.BYTES;

    byte[] encode() {
        return ByteBuffer.allocate(BYTES)
                .putInt(kind.ordinal())
                .putLong(id)
                .putLong(gid.prefix())
                .putLong(gid.suffix())
                .putInt(lid)
                .putInt(needsGrh ? 1 : 0)
                .putInt(partitionKey)
                .putInt(queuePair)
                .putInt(queueKey)
                .putInt(mtu)
                .putInt(reads)
                .putInt(maxPayload)
                .putInt(credits)
                .array();
    }

    static Optional<VerbsAddress> decode(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        int kind = bytes.length == BYTES ? in.getInt() : -1;
        if (kind < 0 || kind >= DevicePort.Kind.values().length) {
            return Optional.empty();
        }
        return Optional.of(new VerbsAddress(
                        in.getLong(),
                        DevicePort.Kind.values()[kind],
                        new DevicePort.Gid(in.getLong(), in.getLong()),
                        in.getInt(),
                        in.getInt() != 0,
                        in.getInt(),
                        in.getInt(),
                        in.getInt(),
                        in.getInt(),
                        in.getInt(),
                        in.getInt(),
                        in.getInt()))
                .filter(address ->
                        address.maxPayload >= MIN_PAYLOAD && address.credits > 1 && address.credits <= MAX_CREDITS);
    }

    /** Returns whether packets can pass between the two, as far as addresses tell. */
    boolean sharesFabricWith(VerbsAddress other) {
        return kind == other.kind
                && Partition.connects(partitionKey, other.partitionKey)
                && (kind == DevicePort.Kind.INFINIBAND
                        ? gid.prefix() == other.gid.prefix()
                        : gid.isIpv4() == other.gid.isIpv4());
    }
}
