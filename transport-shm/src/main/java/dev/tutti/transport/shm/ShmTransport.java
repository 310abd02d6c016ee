package dev.tutti.transport.shm;

import dev.tutti.jit.NotInlined;
import dev.tutti.mca.Parameters;
import dev.tutti.transport.Endpoint;
import dev.tutti.transport.Receiver;
import dev.tutti.transport.SharedMemory;
import dev.tutti.transport.Transport;
import dev.tutti.transport.TransportContext;
import dev.tutti.transport.Words;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One rank's mailbox and doorbell, and its endpoints for the other ranks of the host. */
final class ShmTransport implements Transport, SharedMemory {
    /** What a rank's rings take together, once every rank of the host sends to it. */
    private static final long RINGS_PER_RANK = 4 << 20;

    private final TransportContext context;
    private final Deque<Closeable> resources = new ArrayDeque<>();
    private final Arena arena = Arena.ofShared();
    private final ShmAddress address;
    private final byte[] encodedAddress;
    private final ShmMailbox mailbox;
    private final Doorbell doorbell;
    private final PeerHandles handles;
    private final CrossMemoryAttach singleCopy;
    private final CacheLineHandBack handBack;
    private final long freeSpace;
    private final int frameSize;
    private final int eagerLimit;
    private final Set<Integer> verifiedProcesses = new HashSet<>();
    private int reached;
    private long bytesCreated;

    private final @Nullable ShmEndpoint[] endpoints;

    /** The endpoints that have been used in either direction: a poll looks at no others. */
    private final ShmEndpoint[] active;

    private int activeCount;

    ShmTransport(TransportContext context) throws IOException {
        this.context = context;
        Parameters parameters = context.parameters();
        int size = context.size();
        int maxCapacity = (int) Long.highestOneBit(parameters.get(ShmComponent.RING_SIZE));
        frameSize = Math.toIntExact(parameters.get(ShmComponent.FRAME_SIZE));
        eagerLimit = Math.toIntExact(parameters.get(ShmComponent.EAGER_LIMIT));
        handBack = new CacheLineHandBack(parameters.get(ShmComponent.HAND_BACK));
        endpoints = new ShmEndpoint[size];
        active = new ShmEndpoint[size];
        String host = ShmAddress.thisHost();
        Path directory = directory(parameters);
        freeSpace = directory.toFile().getUsableSpace();
        try {
            MailboxFile.Created created = MailboxFile.create(
                    directory,
                    ShmMailbox.ringOffset(0, size, maxCapacity),
                    ShmMailbox.ringOffset(size, size, maxCapacity));
            resources.push(created.holder());
            resources.push(arena::close);
            mailbox = created.file().map(arena);
            doorbell = new Doorbell();
            resources.push(doorbell);
            handles = new PeerHandles(size);
            resources.push(handles);
            singleCopy = new CrossMemoryAttach(parameters, context.rank(), arena);
            resources.push(singleCopy);
            address = new ShmAddress(
                    host,
                    created.file(),
                    doorbell.locate(),
                    maxCapacity,
                    mailbox.memory().address());
            encodedAddress = address.encode();
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    static Path directory(Parameters parameters) throws IOException {
        Path directory = Path.of(parameters.get(ShmComponent.DIRECTORY));
        if (!Files.isDirectory(directory) || !Files.isWritable(directory)) {
            throw new IOException(parameters.describe(ShmComponent.DIRECTORY) + " is no directory to write in");
        }
        return directory;
    }

    @Override
    public byte[] address() {
        return encodedAddress.clone();
    }

    @Override
    public boolean reaches(int peer, byte[] peerAddress) {
        try {
            ShmAddress other = ShmAddress.decode(peerAddress);
            if (!other.host().equals(address.host())) {
                return false;
            }
            // One token shows that the pid is the peer's process; each mailbox's own is checked when it is mapped.
            if (!verifiedProcesses.contains(other.pid())) {
                other.file().verify();
                verifiedProcesses.add(other.pid());
            }
            if (other.pid() == address.pid()) {
                handles.addRankInProcess();
            }
            reached++;
            return true;
        } catch (IOException e) {
            ShmComponent.log(context.parameters(), context.rank(), "cannot reach rank " + peer + ": " + e);
            return false;
        }
    }

    @Override
    public Endpoint endpoint(int peer, byte[] peerAddress) {
        ShmAddress other;
        try {
            other = ShmAddress.decode(peerAddress);
        } catch (IOException e) {
            throw new IllegalArgumentException("shm does not reach rank " + peer, e);
        }
        int capacity = ringCapacity(freeSpace, other.maxCapacity());
        long offset = ShmMailbox.ringOffset(rank(), context.size(), other.maxCapacity());
        ShmEndpoint endpoint = new ShmEndpoint(
                this, peer, other, offset, new Ring.Writer(capacity), Math.min(frameSize, Ring.maxPayload(capacity)));
        endpoints[peer] = endpoint;
        return endpoint;
    }

    // Rings shrink as the host's ranks grow in number, and to fit in half of a small /dev/shm.
    private int ringCapacity(long free, int maxCapacity) {
        long share = Math.min(RINGS_PER_RANK, free / 2 / (reached + 1)) / Math.max(reached, 1);
        return Math.clamp(Long.highestOneBit(share), Ring.MIN_CAPACITY, maxCapacity);
    }

    @Override
    @NotInlined
    public boolean poll() {
        if (mailbox.clearAnnouncement()) {
            findNewRings();
        }
        Receiver receiver = context.receiver();
        boolean happened = false;
        for (int i = 0; i < activeCount; i++) {
            happened |= active[i].poll(receiver);
        }
        return happened;
    }

    private void findNewRings() {

        int maxCapacity = address.maxCapacity();
        for (int peer = 0; peer < endpoints.length; peer++) {
            ShmEndpoint endpoint = endpoints[peer];
            if (endpoint != null) {
                endpoint.lookForRing(mailbox, ShmMailbox.ringOffset(peer, endpoints.length, maxCapacity), maxCapacity);
            }
        }
    }

    @Override
    @NotInlined
    public boolean arm() {
        try {
            doorbell.register(context.sleepSelector());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        mailbox.setAsleep(true);
        if (mailbox.clearAnnouncement()) {
            findNewRings();
        }
        boolean idle = true;
        for (int i = 0; i < activeCount; i++) {
            idle &= active[i].arm();
        }
        return idle;
    }

    @Override
    @NotInlined
    public void disarm() {
        mailbox.setAsleep(false);
        for (int i = 0; i < activeCount; i++) {
            active[i].disarm();
        }
        try {
            doorbell.drain();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Set<String> attributes() {
        return Set.of(ATTRIBUTE);
    }

    @Override
    public Region create(long bytes) throws IOException {
        Path directory = directory(context.parameters());
        int ranks = reached + 1;
        // A rank that started earlier saw more free space, by the others' headers, and may have larger rings.
        long headers = ranks * ShmMailbox.ringOffset(0, context.size(), address.maxCapacity());
        long ring = Ring.footprint(ringCapacity(freeSpace + headers, address.maxCapacity()));
        RegionSpace space = new RegionSpace(
                directory,
                directory.toFile()::getUsableSpace,
                ranks,
                ring * ranks * reached,
                () -> ring * unopenedRings());
        Region region = SharedRegion.create(directory, bytes, space, () -> bytesCreated -= bytes);
        bytesCreated += bytes;
        return region;
    }

    /** Counts the rings between the host's ranks that have no pages yet. */
    private long unopenedRings() {
        long unopened = unopenedRings(address.file());
        for (ShmEndpoint endpoint : endpoints) {
            unopened += endpoint == null ? 0 : unopenedRings(endpoint.file());
        }
        return unopened;
    }

    private int unopenedRings(MailboxFile file) {
        try {
            return Math.max(0, reached - file.openRings(context.size()));
        } catch (IOException _) {
            // Its owner is gone, so nobody can open a ring in it.
            return 0;
        }
    }

    @Override
    public long bytesCreated() {
        return bytesCreated;
    }

    @Override
    public Region map(byte[] token) throws IOException {
        return SharedRegion.map(token);
    }

    @Override
    @NotInlined
    public void wake(int rank) {
        ShmEndpoint endpoint = endpoints[rank];
        if (endpoint != null) {
            endpoint.wakeIfAsleep();
        }
    }

    @Override
    public void handBack(Words memory, int offset, int length) {
        handBack.apply(memory, offset, length);
    }

    /** Does not wait: what this rank has sent lies in its peers' memory. */
    @Override
    public void close() {
        while (!resources.isEmpty()) {
            try {
                resources.pop().close();
            } catch (IOException e) {
                // Linux frees a descriptor even when closing it fails.
                ShmComponent.log(context.parameters(), context.rank(), "while closing: " + e);
            }
        }
    }

    void activate(ShmEndpoint endpoint) {
        active[activeCount++] = endpoint;
    }

    int rank() {
        return context.rank();
    }

    int eagerLimit() {
        return eagerLimit;
    }

    CacheLineHandBack handBack() {
        return handBack;
    }

    PeerHandles handles() {
        return handles;
    }

    CrossMemoryAttach singleCopy() {
        return singleCopy;
    }
}
