package dev.tutti.transport.shm;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One rank's mappings of its peers' mailboxes, and its descriptors of their doorbells. The kernel limits both for each
 * process, and 512 ranks in one JVM form 261,632 pairs, so a rank keeps only its share and opens the rest anew.
 */
final class PeerHandles implements Closeable {
    /** Half the default of {@code vm.max_map_count}. */
    private static final int MAPPINGS_PER_PROCESS = 32_768;

    private static final int DOORBELLS_PER_PROCESS = 1024;

    private final @Nullable ShmMailbox[] mailboxes;
    private final @Nullable RandomAccessFile[] doorbells;
    private Mappings mappings = new Mappings();
    private int ranksInProcess = 1;
    private int opened;

    /** Closing a shared arena stops every thread, so mappings are given up all together. */
    private static final class Mappings {
        final Arena arena = Arena.ofShared();
        int count;
    }

    PeerHandles(int size) {
        mailboxes = new ShmMailbox[size];
        doorbells = new RandomAccessFile[size];
    }

    /** Counts another rank in this process, which shares the process's limits. */
    void addRankInProcess() {
        ranksInProcess++;
    }

    @Nullable
    ShmMailbox mapped(int peer) {
        return mailboxes[peer];
    }

    /** Maps a peer's mailbox, which may unmap all the others. */
    ShmMailbox map(int peer, MailboxFile file) throws IOException {
        if (mappings.count >= MAPPINGS_PER_PROCESS / ranksInProcess) {
            Arrays.fill(mailboxes, null);
            mappings.arena.close();
            mappings = new Mappings();
        }
        ShmMailbox mailbox = file.map(mappings.arena);
        mailboxes[peer] = mailbox;
        mappings.count++;
        return mailbox;
    }

    void ringDoorbell(int peer, Descriptor doorbell) throws IOException {
        RandomAccessFile kept = doorbells[peer];
        if (kept == null && opened < DOORBELLS_PER_PROCESS / ranksInProcess) {
            kept = doorbell.open();
            doorbells[peer] = kept;
            opened++;
        }
        if (kept != null) {
            kept.write(0);
        } else {
            try (RandomAccessFile once = doorbell.open()) {
                once.write(0);
            }
        }
    }

    @Override
    public void close() throws IOException {
        Arrays.fill(mailboxes, null);
        mappings.arena.close();
        for (RandomAccessFile doorbell : doorbells) {
            if (doorbell != null) {
                doorbell.close();
            }
        }
    }
}
