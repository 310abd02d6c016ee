package dev.tutti.runtime.file;

import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.FileFailedException.Reason;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Opens an existing file on all ranks or on none, and checks that it is the same file on all.
 *
 * <p>On one host the device and the inode tell. Between hosts they do not: devices are numbered by each host, and hosts
 * made from one image have equal inodes. So for writing, rank 0 sets the file's time, which the others must then see.
 * For reading a copy is as good as the file, so files that look different are compared by checksum.
 */
final class FileOpening {
    private static final int CHECKSUM_BLOCK = 1 << 18;

    /** As many symbolic links as Linux follows in one path. */
    private static final int MOST_LINKS = 40;

    private record Attributes(long device, long inode, long size, long modified) {
        static final int WORDS = 4;
        static final Attributes MISSING = new Attributes(0, 0, -1, 0);

        boolean exists() {
            return size >= 0;
        }
    }

    private final FileCall call;
    private final Communicator ranks;
    private @Nullable DiskFile disk;
    private Attributes own = Attributes.MISSING;
    private Attributes[] all = {};
    private long checksum;

    FileOpening(FileCall call) {
        this.call = call;
        ranks = call.ranks;
    }

    DiskFile open(Set<StandardOpenOption> options) {
        boolean writes = options.contains(StandardOpenOption.WRITE);
        if (writes && spansHosts(ranks)) {
            call.onFirstRank("open", this::touch);
        }
        try {
            call.attempt("open", () -> openIfPresent(options));
            call.agree();
            gatherAttributes();
            checkPresent();
            for (int rank = 1; rank < all.length; rank++) {
                if (!isSameAsFirst(rank, writes)) {
                    if (writes) {
                        throw FileCall.notSame(both(rank) + " are two files");
                    }
                    compareCopies();
                    break;
                }
            }
            return Objects.requireNonNull(disk);
        } catch (RuntimeException | Error e) {
            if (disk != null) {
                disk.closeQuietly();
            }
            throw e;
        }
    }

    /** Returns the size of the opened file, which is the same on all ranks even if the file is growing. */
    long size() {
        long size = Long.MAX_VALUE;
        for (Attributes seen : all) {
            size = Math.min(size, seen.size);
        }
        return size;
    }

    static boolean spansHosts(Communicator ranks) {
        for (int rank = 1; rank < ranks.size(); rank++) {
            if (!ranks.host(rank).equals(ranks.host(0))) {
                return true;
            }
        }
        return false;
    }

    /** Throws if something else is there. Opening a pipe would block, and a rename would replace a device. */
    static void checkRegular(Path path) throws IOException {
        if (Files.exists(path) && !Files.isRegularFile(path)) {
            throw new FileSystemException(path.toString(), null, FileErrors.NOT_REGULAR);
        }
    }

    /** Returns where a path's symbolic links lead, even if no file is there yet. */
    static Path followLinks(Path path) {
        Path target = path.toAbsolutePath();
        try {
            for (int links = 0; links < MOST_LINKS && Files.isSymbolicLink(target); links++) {
                target = target.resolveSibling(Files.readSymbolicLink(target));
            }
        } catch (IOException _) {
            // The link has gone meanwhile.
        }
        return target;
    }

    private void touch() throws IOException {
        checkRegular(call.path);
        try {
            Files.setLastModifiedTime(call.path, FileTime.from(Instant.now()));
        } catch (FileSystemException _) {
            // Only its owner may. The time that it has is then compared.
        }
    }

    private void openIfPresent(Set<StandardOpenOption> options) throws IOException {
        checkRegular(call.path);
        try {
            disk = new DiskFile(call.path, options);
        } catch (NoSuchFileException _) {
            return;
        }
        Map<String, Object> unix = Files.readAttributes(call.path, "unix:dev,ino,lastModifiedTime");
        own = new Attributes(
                (Long) Objects.requireNonNull(unix.get("dev")),
                (Long) Objects.requireNonNull(unix.get("ino")),
                disk.size(),
                ((FileTime) Objects.requireNonNull(unix.get("lastModifiedTime"))).to(TimeUnit.NANOSECONDS));
    }

    private void gatherAttributes() {
        long[] words = new long[Attributes.WORDS * ranks.size()];
        ranks.allgather(Data.of(new long[] {own.device, own.inode, own.size, own.modified}), Data.of(words));
        all = new Attributes[ranks.size()];
        for (int rank = 0, at = 0; rank < all.length; rank++, at += Attributes.WORDS) {
            all[rank] = new Attributes(words[at], words[at + 1], words[at + 2], words[at + 3]);
        }
    }

    private void checkPresent() {
        for (int rank = 1; rank < all.length; rank++) {
            if (all[rank].exists() != all[0].exists()) {
                int present = all[0].exists() ? 0 : rank;
                throw FileCall.notSame(
                        call.placeOf(present) + " exists, but " + call.placeOf(rank - present) + " does not");
            }
        }
        if (!own.exists()) {
            throw call.errors.of("open", Reason.NO_SUCH_FILE, "no such file", null);
        }
    }

    private boolean isSameAsFirst(int rank, boolean writes) {
        if (ranks.host(rank).equals(ranks.host(0))) {
            return haveOneInode(rank, 0);
        }
        Attributes first = all[0];
        Attributes seen = all[rank];
        if (writes) {
            // A later time may come from another group of ranks that writes to it meanwhile.
            return seen.modified == first.modified || (seen.inode == first.inode && seen.modified > first.modified);
        }
        return seen.inode == first.inode && seen.size == first.size && seen.modified == first.modified;
    }

    private boolean haveOneInode(int one, int other) {
        return all[one].device == all[other].device
                && all[one].inode == all[other].inode
                && ranks.host(one).equals(ranks.host(other));
    }

    /** The ranks that have one copy each sum a part of it, so that every copy is read once. */
    private void compareCopies() {
        for (int rank = 1; rank < all.length; rank++) {
            if (all[rank].size != all[0].size) {
                throw FileCall.notSame(both(rank) + " have " + all[0].size + " and " + all[rank].size + " bytes");
            }
        }
        int[] readers = IntStream.range(0, all.length)
                .filter(rank -> haveOneInode(rank, ranks.rank()))
                .toArray();
        call.attempt("read", () -> sumBlocks(Arrays.binarySearch(readers, ranks.rank()), readers.length));
        call.agree();
        long[] parts = ranks.allgather(checksum);
        long[] sums = ranks.allgather(
                Arrays.stream(readers).mapToLong(rank -> parts[rank]).sum());
        for (int rank = 1; rank < sums.length; rank++) {
            if (sums[rank] != sums[0]) {
                throw FileCall.notSame(both(rank) + " differ in their contents");
            }
        }
    }

    private void sumBlocks(int first, int step) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(CHECKSUM_BLOCK);
        for (long block = first; block * CHECKSUM_BLOCK < own.size; block += step) {
            long position = block * CHECKSUM_BLOCK;
            bytes.clear().limit((int) Math.min(CHECKSUM_BLOCK, own.size - position));
            Objects.requireNonNull(disk).readFully(position, bytes);
            CRC32C crc = new CRC32C();
            crc.update(bytes.flip());
            // The factor tells apart files that have the same blocks in another order.
            checksum += crc.getValue() * (2 * block + 1);
        }
    }

    private String both(int rank) {
        return call.placeOf(0) + " and " + call.placeOf(rank);
    }
}
