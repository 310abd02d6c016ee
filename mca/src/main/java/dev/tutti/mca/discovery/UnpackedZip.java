package dev.tutti.mca.discovery;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/**
 * Unpacks a zip in a temporary folder of the job's own. pf4j would unpack it beside the zip, where other ranks do the
 * same at once, and where a job may not write.
 *
 * <pre>
 * tutti-plugin-PID-RANDOM/lock       locked while the job runs, so a later job can tell that this one was killed
 *                        /content/
 * </pre>
 */
final class UnpackedZip {
    private static final String PREFIX = "tutti-plugin-";
    private static final String LOCK = "lock";

    private UnpackedZip() {}

    /** Returns the folder that holds the zip's files until the plugins are closed. */
    static Path of(Path zip, Plugins owner) {
        String ownPrefix = PREFIX + ProcessHandle.current().pid() + "-";
        Path temporary =
                Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath().normalize();
        try {
            Path folder = Files.createTempDirectory(temporary, ownPrefix);
            owner.closeLater(() -> delete(folder), "the unpacked copy of " + zip);
            lock(folder, owner);
            deleteAbandoned(temporary, ownPrefix, folder);
            Path content = Files.createDirectory(folder.resolve("content"));
            unpack(zip, content);
            return content;
        } catch (ZipException | IllegalArgumentException e) {
            throw PluginPackage.refusal(zip, "it is corrupt (" + e.getMessage() + "). Copy or build it again.", e);
        } catch (IOException e) {
            throw PluginPackage.refusal(
                    zip,
                    "it cannot be unpacked in " + temporary + " (" + e + "). Set java.io.tmpdir to a folder with room,"
                            + " or install the plugin as a folder.",
                    e);
        }
    }

    private static void unpack(Path zip, Path folder) throws IOException {
        try (ZipFile archive = new ZipFile(zip.toFile())) {
            for (ZipEntry entry : Collections.list(archive.entries())) {
                Path file = folder.resolve(entry.getName()).normalize();
                if (!file.startsWith(folder)) {
                    throw new ZipException("the entry " + entry.getName() + " lies outside it");
                }
                if (entry.isDirectory()) {
                    Files.createDirectories(file);
                } else {
                    Files.createDirectories(file.getParent());
                    try (InputStream in = archive.getInputStream(entry)) {
                        Files.copy(in, file);
                    }
                }
            }
        }
    }

    /** The file gets its name only once it is locked, or another process could take the folder for abandoned. */
    private static void lock(Path folder, Plugins owner) throws IOException {
        Path unlocked = folder.resolve("new");
        FileChannel channel = FileChannel.open(unlocked, CREATE_NEW, WRITE);
        owner.closeLater(channel, "the lock of " + folder);
        try {
            if (channel.tryLock() != null) {
                Files.move(unlocked, folder.resolve(LOCK));
            }
        } catch (IOException _) {
            // On a file system without locks, the folder is never taken for abandoned.
        }
    }

    /** Leaves out this process's folders: closing any channel to a file drops all of a process's locks on it. */
    private static void deleteAbandoned(Path temporary, String ownPrefix, Path own) {
        try (DirectoryStream<Path> folders = Files.newDirectoryStream(temporary, PREFIX + "*")) {
            for (Path folder : folders) {
                if (!String.valueOf(folder.getFileName()).startsWith(ownPrefix)) {
                    deleteIfAbandoned(folder, own);
                }
            }
        } catch (IOException | DirectoryIteratorException _) {
            // A temporary folder that cannot be listed can still be used.
        }
    }

    private static void deleteIfAbandoned(Path folder, Path own) {
        try {
            if (Files.isDirectory(folder, NOFOLLOW_LINKS)
                    && Files.getOwner(folder, NOFOLLOW_LINKS).equals(Files.getOwner(own))) {
                try (FileChannel channel = FileChannel.open(folder.resolve(LOCK), WRITE)) {
                    if (channel.tryLock() != null) {
                        delete(folder);
                    }
                }
            }
        } catch (IOException | OverlappingFileLockException _) {
            // Another job is making or deleting it.
        }
    }

    /** Its lock is free by the time that a job deletes its own folder, so another may be deleting it too. */
    private static void delete(Path file) throws IOException {
        if (Files.isDirectory(file, NOFOLLOW_LINKS)) {
            String[] names = file.toFile().list();
            for (String name : names == null ? new String[0] : names) {
                delete(file.resolve(name));
            }
        }
        Files.deleteIfExists(file);
    }
}
