package dev.tutti.transport.verbs.ibv;

import dev.tutti.transport.verbs.ibv.Structs.PortAttr;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * An entry of a port's table of partition keys. A key's low 15 bits name the partition, and are 0 in an empty entry. Its
 * top bit is set for a full member, and two ports can talk only if one of them is that.
 */
public record Partition(int index, int key) {
    /** Asks for no partition in particular. */
    public static final int ANY = 0;

    private static final int FULL_MEMBER = 0x8000;
    private static final int NUMBER = 0x7fff;
    private static final int DEFAULT = 0x7fff;

    /** Returns whether ports with these keys take each other's packets. */
    public static boolean connects(int one, int other) {
        return (one & NUMBER) == (other & NUMBER) && ((one | other) & FULL_MEMBER) != 0;
    }

    /**
     * Finds the wanted partition, or else the best: with full membership, and then the default one or the lowest. Hosts
     * order their tables differently, so the place in the table must not count.
     */
    static Partition find(Library library, long context, int port, int wanted) throws IOException {
        List<Partition> table = new ArrayList<>();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment attributes = arena.allocate(PortAttr.SIZE, Long.BYTES);
            MemorySegment entry = arena.allocate(Short.BYTES, Short.BYTES);
            library.check("ibv_query_port", context, port, attributes.address());
            for (int index = 0; index < PortAttr.PKEY_TBL_LEN.get(attributes); index++) {
                boolean read = (int) library.call("ibv_query_pkey", context, port, index, entry.address()) == 0;
                // The key is in network byte order.
                int key = read ? Short.toUnsignedInt(entry.asByteBuffer().getShort()) : 0;
                if (key == (FULL_MEMBER | (wanted == ANY ? DEFAULT : wanted))) {
                    return new Partition(index, key);
                } else if ((key & NUMBER) != 0) {
                    table.add(new Partition(index, key));
                }
            }
        }
        return table.stream()
                .filter(entry -> wanted == ANY || (entry.key & NUMBER) == (wanted & NUMBER))
                .max(Comparator.comparing((Partition entry) -> (entry.key & FULL_MEMBER) != 0)
                        .thenComparing(entry -> (entry.key & NUMBER) == DEFAULT)
                        .thenComparingInt(entry -> -entry.key))
                .orElseThrow(() -> new IOException(
                        wanted == ANY
                                ? "it is in no partition"
                                : "it is not in the partition 0x%04x, but in %s".formatted(wanted, table)));
    }

    @Override
    public String toString() {
        return "0x%04x".formatted(key);
    }
}
