package dev.tutti.launcher.output;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Holds output until its reader takes it, so that a slow reader holds up no writer. A thread of its own passes it on.
 *
 * <p>The newest bytes are in memory, and those before them in a temporary file, which is used as a ring. Only when both
 * are full does {@link #awaitRoom} wait.
 */
final class Spool implements ByteSink {
    private static final int MEMORY = 4 << 20;
    private static final long FILE = 1L << 30;
    private static final int BLOCK = 64 << 10;

    /** The size of a write at the job's end, when a slow reader must be told from one that has stopped. */
    private static final int PIECE = 4096;

    private final OutputStream out;
    private final Consumer<IOException> whenFailed;
    private final Path folder;
    private final int memoryLimit;

    /** Guarded by this, as are all fields that are not volatile. */
    private final Deque<GrowingBuffer> blocks = new ArrayDeque<>();

    private final Deque<GrowingBuffer> spareBlocks = new ArrayDeque<>();
    private long inMemory;
    private @Nullable FileChannel file;
    private long fileLimit;

    /** The bytes that have been put into the file and taken from it, since it was last empty. */
    private long filePut;

    private long fileTaken;
    private boolean started;
    private boolean writing;
    private boolean full;

    /** How often it has ceased to be full. Each time, every waiting writer gets a turn. */
    private long turns;

    private volatile boolean unbounded;
    private volatile long lastWrite = System.nanoTime();

    /** The listener is told of each write that fails. Those bytes are lost, and the next are tried. */
    Spool(OutputStream out, Consumer<IOException> whenFailed) {
        this(out, whenFailed, Path.of(System.getProperty("java.io.tmpdir")), MEMORY, FILE);
    }

    Spool(OutputStream out, Consumer<IOException> whenFailed, Path folder, int memoryLimit, long fileLimit) {
        this.out = out;
        this.whenFailed = whenFailed;
        this.folder = folder;
        this.memoryLimit = memoryLimit;
        this.fileLimit = fileLimit;
    }

    /** Never waits for the reader. */
    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
        if (blocks.isEmpty() || blocks.getLast().size() + length > BLOCK) {
            blocks.add(emptyBlock());
        }
        blocks.getLast().write(bytes, offset, length);
        inMemory += length;
        if (!full) {
            spill();
        }
        if (!started) {
            started = true;
            Thread.ofPlatform().daemon().name("output-writer").start(this::passOn);
        }
        notifyAll();
    }

    /** A writer that could write without end calls this before each write. */
    synchronized void awaitRoom() throws InterruptedException {
        long turn = turns;
        while (full && turn == turns && !unbounded) {
            wait();
        }
    }

    /** Lets no writer wait any more. It is for when little more can come. */
    synchronized void liftLimit() {
        unbounded = true;
        notifyAll();
    }

    /** Returns whether all has been passed on, after waiting a little for that. */
    synchronized boolean awaitEmpty(long millis) throws InterruptedException {
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
        while (!isEmpty() && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
        return isEmpty();
    }

    /** Returns when the reader last took something. */
    long lastWrite() {
        return lastWrite;
    }

    private boolean isEmpty() {
        return !writing && blocks.isEmpty() && filePut == fileTaken;
    }

    private void passOn() {
        try {
            while (true) {
                try {
                    GrowingBuffer block = take();
                    for (int done = 0; done < block.size(); ) {
                        int most = unbounded ? PIECE : BLOCK;
                        int end = endOfLines(block.array(), done, Math.min(done + most, block.size()));
                        out.write(block.array(), done, end - done);
                        lastWrite = System.nanoTime();
                        done = end;
                    }
                    recycle(block);
                } catch (IOException e) {
                    whenFailed.accept(e);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Returns where the last whole line in a range ends, or else where the range does. */
    private static int endOfLines(byte[] bytes, int from, int to) {
        int end = to;
        while (end > from && bytes[end - 1] != '\n') {
            end--;
        }
        return end > from ? end : to;
    }

    private synchronized GrowingBuffer take() throws IOException, InterruptedException {
        writing = false;
        if (isEmpty()) {
            notifyAll();
        }
        while (isEmpty()) {
            wait();
        }
        writing = true;
        try {
            if (file != null && filePut > fileTaken) {
                return takeFrom(file);
            }
            inMemory -= blocks.getFirst().size();
            return blocks.remove();
        } finally {
            spill();
        }
    }

    private GrowingBuffer takeFrom(FileChannel ring) throws IOException {
        long position = fileTaken % fileLimit;
        GrowingBuffer block = emptyBlock();
        block.resize((int) Math.min(BLOCK, Math.min(filePut - fileTaken, fileLimit - position)));
        // First, so that bytes which cannot be read are not tried again.
        fileTaken += block.size();
        ByteBuffer bytes = ByteBuffer.wrap(block.array(), 0, block.size());
        while (bytes.hasRemaining()) {
            if (ring.read(bytes, position + bytes.position()) < 0) {
                throw new EOFException("its temporary file was cut short");
            }
        }
        int end = endOfLines(block.array(), 0, block.size());
        fileTaken -= block.size() - end;
        block.resize(end);
        if (fileTaken == filePut) {
            fileTaken = 0;
            filePut = 0;
            ring.truncate(0);
        }
        return block;
    }

    private GrowingBuffer emptyBlock() {
        return spareBlocks.isEmpty() ? new GrowingBuffer() : spareBlocks.removeLast();
    }

    private synchronized void recycle(GrowingBuffer block) {
        block.clear();
        spareBlocks.add(block);
    }

    /** Moves the oldest blocks to the file, as far as the memory is over its limit and the file has room. */
    private void spill() {
        try {
            while (inMemory > memoryLimit) {
                FileChannel ring = file();
                GrowingBuffer block = blocks.getFirst();
                if (filePut - fileTaken + block.size() > fileLimit) {
                    break;
                }
                for (int done = 0; done < block.size(); ) {
                    long position = (filePut + done) % fileLimit;
                    int count = (int) Math.min(block.size() - done, fileLimit - position);
                    done += ring.write(ByteBuffer.wrap(block.array(), done, count), position);
                }
                filePut += block.size();
                inMemory -= block.size();
                recycle(blocks.remove());
            }
        } catch (IOException _) {
            // The block stays in memory, and the writers wait for the reader.
        }
        if (full && inMemory <= memoryLimit) {
            turns++;
            notifyAll();
        }
        full = inMemory > memoryLimit;
    }

    /** The file loses its name at once, so nothing is left of it however the launcher ends. */
    private FileChannel file() throws IOException {
        if (file == null) {
            // The ranks may need the disk too.
            fileLimit = Math.min(fileLimit, folder.toFile().getUsableSpace() / 4);
            file = FileChannel.open(Files.createTempFile(folder, "tutti-output-", ""), READ, WRITE, DELETE_ON_CLOSE);
        }
        return file;
    }
}
