package dev.tutti.coll.check;

import dev.tutti.Datatype;
import dev.tutti.call.ValueLengths;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What one rank sends or expects on one route. All claims on a route must match.
 *
 * @param signature the {@link Datatype#signature}, a hash of what a length announces, or {@link #ANY_TYPE}
 * @param typeSize the bytes in one element of the type
 */
record Claim(Route route, boolean sends, long bytes, long signature, long typeSize, String type) {
    static final long ANY_TYPE = -1;

    private static final int LONGEST_TYPE = 60;
    private static final int FIXED_BYTES = 3 * Integer.BYTES + 1 + Long.BYTES;
    private static final int TYPE_BYTES = 2 * Long.BYTES + 2 + 3 * LONGEST_TYPE;
    private static final int SENDS = 1;
    private static final int NEW_TYPE = 2;

    /**
     * The way of a block between two seats, either of which may be {@link #ALL}.
     *
     * @param index tells apart the routes between the same seats
     */
    record Route(int from, int to, int index) {
        static final int ALL = -1;
        static final Route COMMON = new Route(ALL, ALL, 0);

        boolean isCommon() {
            return from == ALL && to == ALL;
        }

        @Override
        public int hashCode() {
            return (from * 65_599 + to) * 31 + index;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Route route && from == route.from && to == route.to && index == route.index;
        }
    }

    /** Plain bytes stand for anything, unless an op computes on them. */
    static Claim of(Route route, boolean sends, long bytes, Datatype type, boolean computedOn) {
        Optional<String> length = ValueLengths.announcedBy(type).map(primitive -> "length of " + primitive + "[]");
        if (length.isPresent()) {
            return new Claim(
                    route, sends, bytes, Integer.toUnsignedLong(length.get().hashCode()), type.size(), length.get());
        }
        long signature = bytes == 0 || (type.primitives() == 0 && !computedOn) ? ANY_TYPE : type.signature();
        return new Claim(route, sends, bytes, signature, type.size(), Text.cut(type.toString(), LONGEST_TYPE));
    }

    String amount() {
        return typeSize > 0 && bytes % typeSize == 0 ? bytes / typeSize + " x " + type : bytes + " B of " + type;
    }

    /** Writes each claim's route, flags and bytes, and its type only if that is not the one before's. */
    static byte[] encode(List<Claim> claims) {
        int types = (int) IntStream.range(0, claims.size())
                .filter(i -> hasNewType(claims, i))
                .count();
        ByteBuffer out = ByteBuffer.allocate(claims.size() * FIXED_BYTES + types * TYPE_BYTES);
        for (int i = 0; i < claims.size(); i++) {
            Claim claim = claims.get(i);
            boolean newType = hasNewType(claims, i);
            out.putInt(claim.route.from).putInt(claim.route.to).putInt(claim.route.index);
            out.put((byte) ((claim.sends ? SENDS : 0) | (newType ? NEW_TYPE : 0)))
                    .putLong(claim.bytes);
            if (newType) {
                Text.put(out.putLong(claim.signature).putLong(claim.typeSize), claim.type);
            }
        }
        return Arrays.copyOf(out.array(), out.position());
    }

    static List<Claim> decode(byte[] encoded) {
        ByteBuffer in = ByteBuffer.wrap(encoded);
        List<Claim> claims = new ArrayList<>();
        while (in.hasRemaining()) {
            Route route = new Route(in.getInt(), in.getInt(), in.getInt());
            int flags = in.get();
            boolean sends = (flags & SENDS) != 0;
            long bytes = in.getLong();
            if ((flags & NEW_TYPE) != 0) {
                claims.add(new Claim(route, sends, bytes, in.getLong(), in.getLong(), Text.get(in)));
            } else {
                Claim last = claims.getLast();
                claims.add(new Claim(route, sends, bytes, last.signature, last.typeSize, last.type));
            }
        }
        return claims;
    }

    private static boolean hasNewType(List<Claim> claims, int index) {
        if (index == 0) {
            return true;
        }
        Claim claim = claims.get(index);
        Claim last = claims.get(index - 1);
        return claim.signature != last.signature || claim.typeSize != last.typeSize || !claim.type.equals(last.type);
    }
}
