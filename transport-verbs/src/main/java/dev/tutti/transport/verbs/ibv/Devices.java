package dev.tutti.transport.verbs.ibv;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.tutti.transport.verbs.ibv.Structs.GidEntry;
import dev.tutti.transport.verbs.ibv.Structs.PortAttr;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The RDMA devices of this machine, each open until this is closed, unless it is taken. */
public final class Devices implements AutoCloseable {
    /** The most that the kernel can be asked for, as the length of the table travels in 16 bits. */
    private static final int MAX_GIDS = 0xffff / GidEntry.SIZE;

    private final Library library;
    private final long list;
    private final Map<String, Long> handles = new HashMap<>();
    private final Map<String, Long> contexts = new HashMap<>();
    private final List<DevicePort> ports = new ArrayList<>();
    private final List<String> faults = new ArrayList<>();

    public Devices(Library library) throws IOException {
        this.library = library;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment count = arena.allocate(JAVA_INT);
            list = library.create("ibv_get_device_list", count.address());
            for (int i = 0; i < count.get(JAVA_INT, 0); i++) {
                probe(new Field((long) i * Long.BYTES, Long.BYTES).at(list), arena);
            }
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

    /** Hands a port's device to the caller, who closes it. {@code partitionKey} may be {@link Partition#ANY}. */
    public Device take(DevicePort port, int partitionKey) throws IOException {
        Device device = new Device(library, open(port.device()), port, partitionKey);
        contexts.remove(port.device());
        return device;
    }

    /** A device is opened again if it was taken for another of its ports. */
    private long open(String name) throws IOException {
        Long context = contexts.get(name);
        if (context == null) {
            context = library.create("ibv_open_device", Objects.requireNonNull(handles.get(name)));
            contexts.put(name, context);
        }
        return context;
    }

    private void probe(long device, Arena arena) {
        String name = library.text("ibv_get_device_name", device);
        handles.put(name, device);
        try {
            long context = open(name);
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
        boolean ethernet = PortAttr.LINK_LAYER.get(port) == Constants.LINK_LAYER_ETHERNET;
        ByteBuffer gid = GidEntry.GID.in(entry).asByteBuffer();
        ports.add(new DevicePort(
                name,
                number,
                (int) GidEntry.GID_INDEX.get(entry),
                ethernet ? roce : DevicePort.Kind.INFINIBAND,
                new DevicePort.Gid(gid.getLong(), gid.getLong()),
                (int) PortAttr.LID.get(port),
                (int) PortAttr.ACTIVE_MTU.get(port),
                PortAttr.MAX_MSG_SZ.get(port),
                gigabits(port),
                ethernet || (PortAttr.FLAGS.get(port) & Constants.QPF_GRH_REQUIRED) != 0));
    }

    /** The codes are those of the kernel's {@code ib_port_width} and {@code ib_port_speed}, from SDR to NDR. */
    private static int gigabits(MemorySegment port) {
        int lanes = switch ((int) PortAttr.ACTIVE_WIDTH.get(port)) {
            case 1 -> 1;
            case 2 -> 4;
            case 4 -> 8;
            case 8 -> 12;
            case 16 -> 2;
            default -> 0;
        };
        double each = switch ((int) PortAttr.ACTIVE_SPEED.get(port)) {
            case 1 -> 2.5;
            case 2 -> 5;
            case 4, 8 -> 10;
            case 16 -> 14;
            case 32 -> 25;
            case 64 -> 50;
            case 128 -> 100;
            default -> 0;
        };
        return (int) (lanes * each);
    }

    @Override
    public void close() {
        contexts.values().forEach(context -> library.call("ibv_close_device", context));
        library.call("ibv_free_device_list", list);
    }
}
