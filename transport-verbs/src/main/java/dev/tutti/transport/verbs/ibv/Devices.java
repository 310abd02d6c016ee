package dev.tutti.transport.verbs.ibv;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.tutti.transport.verbs.ibv.Structs.GidEntry;
import dev.tutti.transport.verbs.ibv.Structs.PortAttr;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The RDMA devices of this machine, each open until this is closed, unless it is taken. */
public final class Devices implements AutoCloseable {
    /** The most that the kernel can be asked for, as the length of the table travels in 16 bits. */
    private static final int MAX_GIDS = 0xffff / GidEntry.SIZE;

    private final Library library = new Library();
    private final Map<String, Long> contexts = new LinkedHashMap<>();
    private final List<DevicePort> ports = new ArrayList<>();
    private final List<String> faults = new ArrayList<>();

    public Devices() throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment count = arena.allocate(JAVA_INT);
            long list = library.create("ibv_get_device_list", count.address());
            for (int i = 0; i < count.get(JAVA_INT, 0); i++) {
                probe(new Field((long) i * Long.BYTES, Long.BYTES).at(list), arena);
            }
            library.call("ibv_free_device_list", list);
            if (count.get(JAVA_INT, 0) == 0) {
                faults.add("libibverbs finds no device; install ibverbs-providers, and check /dev/infiniband");
            }
        }
    }

    /** Returns each GID of each active port. */
    public List<DevicePort> ports() {
        return ports;
    }

    /** Returns why other devices cannot be used. */
    public List<String> faults() {
        return faults;
    }

    /** Hands a port's device to the caller, who closes it. */
    public Device take(DevicePort port) throws IOException {
        Device device = new Device(library, Objects.requireNonNull(contexts.get(port.device())), port);
        contexts.remove(port.device());
        return device;
    }

    private void probe(long device, Arena arena) {
        String name = library.text("ibv_get_device_name", device);
        try {
            long context = library.create("ibv_open_device", device);
            contexts.put(name, context);
            MemorySegment table = arena.allocate((long) MAX_GIDS * GidEntry.SIZE, Long.BYTES);
            long entries = library.call("_ibv_query_gid_table", context, table.address(), MAX_GIDS, 0, GidEntry.SIZE);
            if (entries < 0) {
                throw library.failure("ibv_query_gid_table", (int) entries);
            }
            int before = ports.size();
            for (long i = 0; i < entries; i++) {
                addIfActive(name, context, table.asSlice(i * GidEntry.SIZE), arena);
            }
            if (ports.size() == before) {
                faults.add(name + " has no active port");
            }
        } catch (IOException e) {
            faults.add(name + ": " + e.getMessage());
        }
    }

    private void addIfActive(String name, long context, MemorySegment entry, Arena arena) throws IOException {
        int number = (int) GidEntry.PORT_NUM.get(entry);
        MemorySegment port = arena.allocate(PortAttr.SIZE, Long.BYTES);
        library.check("ibv_query_port", context, number, port.address());
        if (PortAttr.STATE.get(port) != Constants.PORT_ACTIVE) {
            return;
        }
        DevicePort.Kind roce = GidEntry.GID_TYPE.get(entry) == Constants.GID_TYPE_ROCE_V2
                ? DevicePort.Kind.ROCE_V2
                : DevicePort.Kind.ROCE_V1;
        ByteBuffer gid = GidEntry.GID.in(entry).asByteBuffer();
        ports.add(new DevicePort(
                name,
                number,
                (int) GidEntry.GID_INDEX.get(entry),
                PortAttr.LINK_LAYER.get(port) == Constants.LINK_LAYER_ETHERNET ? roce : DevicePort.Kind.INFINIBAND,
                new DevicePort.Gid(gid.getLong(), gid.getLong()),
                (int) PortAttr.LID.get(port),
                (int) PortAttr.ACTIVE_MTU.get(port),
                PortAttr.MAX_MSG_SZ.get(port)));
    }

    @Override
    public void close() {
        contexts.values().forEach(context -> library.call("ibv_close_device", context));
    }
}
