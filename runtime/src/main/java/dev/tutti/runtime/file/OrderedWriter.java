package dev.tutti.runtime.file;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.tutti.Codec;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Op;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermission;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Implements {@link Communicator#writeOrdered} for one communicator. The ranks write a temporary file beside the target,
 * and rank 0 renames it once all have forced their parts to the disk.
 *
 * <p>Every rank knows the temporary file's name before it exists, so any survivor of a failure deletes it, as does a JVM
 * that is told to exit. If all ranks are killed at once, the next call that writes to that folder deletes it.
 */
public final class OrderedWriter {
    /** The name holds the host and the process of rank 0, and a random number. */
    private static final Pattern TEMPORARY = Pattern.compile("\\.tutti-(\\p{XDigit}+)-(\\d{1,18})-\\p{XDigit}+\\.tmp");

    /** Whether a process on another host lives cannot be seen, so its file is kept until it is this old. */
    private static final Duration ABANDONED_AFTER = Duration.ofDays(1);

    private final Communicator ranks;
    private final String host;

    /** It is the same in each call, because the JVM never forgets a file that it is to delete on exit. */
    private final String temporaryName;

    public OrderedWriter(Communicator ranks) {
        this.ranks = ranks;
        host = Integer.toHexString(ranks.host(ranks.rank()).hashCode());
        temporaryName = ".tutti-" + host + "-" + ProcessHandle.current().pid() + "-"
                + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp";
    }

    public void write(Path path, Data data) {
        FileCall call = new FileCall(ranks, path, "writeOrdered(" + path.getFileName() + ")");
        call.attempt("write", () -> FileOpening.checkRegular(path));
        call.agree();
        // A rename would replace a link, and not the file that it leads to.
        Path target = FileOpening.followLinks(path);
        Path temporary = target.resolveSibling(ranks.bcast(Codec.STRING, temporaryName, 0));
        try {
            call.attempt("write", () -> temporary.toFile().deleteOnExit());
            long offset = ranks.exscan(data.bytes(), Op.SUM);
            // Rank 0 makes the file only once all ranks are ready to delete it.
            call.agree();
            call.onFirstRank("write", () -> create(temporary, target));
            call.attempt("write", () -> writePart(path, temporary, offset, data));
            call.agree();
            call.onFirstRank("write", () -> commit(temporary, target));
        } catch (RuntimeException | Error e) {
            try {
                Files.deleteIfExists(temporary);
            } catch (IOException | RuntimeException notDeleted) {
                e.addSuppressed(notDeleted);
            }
            throw e;
        }
    }

    private void create(Path temporary, Path target) throws IOException {
        deleteAbandoned(folderOf(target));
        Files.deleteIfExists(temporary);
        Files.createFile(temporary);
        copyPermissions(target, temporary, PosixFilePermission.OWNER_WRITE);
    }

    private void writePart(Path path, Path temporary, long offset, Data data) throws IOException {
        try (DiskFile disk = new DiskFile(temporary, Set.of(WRITE))) {
            var _ = IndependentIo.run(disk, FileView.BYTES.range(offset, data.bytes()), data, true);
            disk.force();
        } catch (NoSuchFileException _) {
            throw FileCall.notSame("the folder of " + path.toAbsolutePath() + " of rank " + ranks.rank() + " on "
                    + ranks.host(ranks.rank()) + " lacks a file that rank 0 on " + ranks.host(0) + " has made there");
        }
    }

    private static void commit(Path temporary, Path target) throws IOException {
        copyPermissions(target, temporary, null);
        Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
        try (DiskFile folder = new DiskFile(folderOf(target), Set.of(READ))) {
            folder.force();
        } catch (IOException _) {
            // Not every folder can be forced. A power cut may then bring back the old file, but never a part of the
            // new.
        }
    }

    private static void copyPermissions(Path from, Path to, @Nullable PosixFilePermission extra) throws IOException {
        if (Files.exists(from)) {
            Set<PosixFilePermission> permissions = Files.getPosixFilePermissions(from);
            if (extra != null) {
                permissions.add(extra);
            }
            // A file system without permissions gives all files the same, and refuses to set them.
            if (!permissions.equals(Files.getPosixFilePermissions(to))) {
                Files.setPosixFilePermissions(to, permissions);
            }
        }
    }

    private void deleteAbandoned(Path folder) {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
            for (Path file : files) {
                Matcher name = TEMPORARY.matcher(String.valueOf(file.getFileName()));
                if (name.matches() && isAbandoned(file, name.group(1), Long.parseLong(name.group(2)))) {
                    Files.deleteIfExists(file);
                }
            }
        } catch (IOException | DirectoryIteratorException _) {
            // It may be another user's, and this call does not need it gone.
        }
    }

    private boolean isAbandoned(Path file, String itsHost, long process) throws IOException {
        return (itsHost.equals(host) && ProcessHandle.of(process).isEmpty())
                || Files.getLastModifiedTime(file)
                        .toInstant()
                        .isBefore(Instant.now().minus(ABANDONED_AFTER));
    }

    private static Path folderOf(Path file) {
        return Objects.requireNonNull(file.getParent());
    }
}
