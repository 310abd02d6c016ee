package dev.tutti.runtime.file;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;

import dev.tutti.Communicator;
import dev.tutti.FileFailedException;
import dev.tutti.FileFailedException.Reason;
import dev.tutti.TuttiException;
import dev.tutti.runtime.progress.Failures;
import dev.tutti.runtime.registry.CommunicatorState;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * What one rank holds of a shared file, from its opening to its end: a descriptor, a window, and a communicator that
 * carries only this file's calls. Closing that communicator, as the end of the job does too, frees the rest.
 */
final class FileHandle {
    final Communicator ranks;
    final Path path;
    final OpenOptions options;
    final boolean spansHosts;
    final FileErrors errors;
    final DiskFile disk;
    final FileWindow window;
    final FileQueue collectives;

    /** They have a queue of their own, since a collective that waits for other ranks must not hold them up. */
    final FileQueue independents;

    private final CommunicatorState communicator;
    private @Nullable Path created;
    private boolean hostsCache;
    private boolean deleted;

    /** Why it can be used no more. */
    private volatile @Nullable TuttiException end;

    /** Opens the file collectively. The caller closes the communicator if this throws. */
    FileHandle(Communicator ranks, CommunicatorState communicator, Path path, OpenOptions options) {
        this.ranks = ranks;
        this.communicator = communicator;
        this.path = path;
        this.options = options;
        spansHosts = FileOpening.spansHosts(ranks);
        collectives = new FileQueue(communicator, true, this::fail);
        independents = new FileQueue(communicator, false, this::fail);
        FileCall call = new FileCall(ranks, path, "openFile with " + options);
        errors = call.errors;
        call.agree();
        DiskFile opened = null;
        FileWindow allocated = null;
        try {
            call.onFirstRank("create", this::create);
            disk = opened = new FileOpening(call).open(options.ofDescriptor());
            window = allocated = new FileWindow(ranks, this::fail);
            // The server's own ranks see a local disk, but must take part in the same agreements as its clients.
            hostsCache = call.agreeOnMaxima(spansHosts && mayBeOnNfs(path) ? 1 : 0)[0] == 1;
            // It comes last, so that a call which fails has destroyed nothing.
            if (options.has(TRUNCATE_EXISTING)) {
                call.onFirstRank("truncate", () -> disk.setSize(0));
            }
        } catch (RuntimeException | Error e) {
            release(opened, allocated, created);
            throw e;
        }
        communicator.beforeLeaving(this::finishRequests);
        communicator.onClose(cause -> {
            end = cause;
            release(disk, window, options.has(DELETE_ON_CLOSE) && !deleted ? path : null);
        });
    }

    void checkUsable() {
        TuttiException cause = end;
        if (cause != null) {
            throw Failures.here(cause);
        }
    }

    /** Runs a blocking collective call, after the non-blocking ones that were started before it. */
    long collective(String description, ToLongFunction<FileCall> body) {
        drain(collectives);
        return queuedCollective(description, body);
    }

    /** Runs a collective call whose turn it is. */
    long queuedCollective(String description, ToLongFunction<FileCall> body) {
        checkUsable();
        try {
            return body.applyAsLong(new FileCall(ranks, path, description));
        } catch (FileFailedException agreed) {
            if (agreed.reason() == Reason.NOT_SAME) {
                // All ranks know, and their later calls would not match either.
                end(agreed, false);
            }
            throw agreed;
        } catch (RuntimeException | Error e) {
            checkUsable();
            // The others would wait for this rank.
            fail(Failures.of(e, description + " on " + path + " failed"));
            throw e;
        }
    }

    /** Waits for a queue's calls. */
    void drain(FileQueue queue) {
        try {
            queue.drain();
        } catch (TuttiException e) {
            fail(e);
            throw e;
        }
    }

    /**
     * Hands this host's writes to the server, and drops what it has cached if another host has written. NFS does both
     * only when a file is opened or closed. Other file systems keep their hosts' caches coherent.
     */
    void refreshCache() throws IOException {
        if (hostsCache) {
            new DiskFile(path, options.ofDescriptor()).close();
        }
    }

    boolean hasIncoherentCaches() {
        return hostsCache;
    }

    /** Closes the descriptors of all ranks, which is when some file systems report a full disk. */
    void closeOnAll(FileCall call) {
        call.attempt("close", disk::close);
        call.agree();
        if (options.has(DELETE_ON_CLOSE)) {
            deleted = true;
            call.onFirstRank("delete", () -> Files.deleteIfExists(path));
        }
    }

    /** Frees what this rank holds, unless that is done, and has later calls throw the cause. */
    void end(TuttiException cause, boolean onAllRanks) {
        communicator.engine().enter();
        try {
            if (end == null && onAllRanks) {
                communicator.collectives().revoke(cause);
            }
            communicator.close(cause);
        } finally {
            communicator.engine().exit();
        }
    }

    /** A program that leaves its job with the file open must not lose the writes that it has started. */
    private void finishRequests(Duration limit) {
        if (!independents.finish(limit) || !collectives.finish(limit)) {
            LoggerFactory.getLogger(FileHandle.class)
                    .error(
                            "The job ends with unfinished calls on {}, which may lack data. Close the file first.",
                            path);
        }
    }

    private void fail(TuttiException cause) {
        end(cause, true);
    }

    private void create() throws IOException {
        if (options.has(CREATE) || options.has(CREATE_NEW)) {
            try {
                created = Files.createFile(options.has(CREATE_NEW) ? path : FileOpening.followLinks(path));
            } catch (FileAlreadyExistsException e) {
                if (options.has(CREATE_NEW)) {
                    throw e;
                }
            }
        }
    }

    private static boolean mayBeOnNfs(Path path) {
        try {
            return Files.getFileStore(path).type().startsWith("nfs");
        } catch (IOException _) {
            // In a chroot the JDK may find no mount point.
            return true;
        }
    }

    private void release(@Nullable DiskFile opened, @Nullable FileWindow allocated, @Nullable Path unwanted) {
        if (allocated != null) {
            allocated.close();
        }
        if (opened != null) {
            opened.closeQuietly();
        }
        try {
            if (unwanted != null && ranks.rank() == 0) {
                Files.deleteIfExists(unwanted);
            }
        } catch (IOException _) {
            // The failure that has led here says more.
        }
    }
}
