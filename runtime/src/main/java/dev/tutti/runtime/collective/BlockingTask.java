package dev.tutti.runtime.collective;

import dev.tutti.Data;
import dev.tutti.TuttiException;
import dev.tutti.coll.BlockingChannel;
import dev.tutti.coll.Task;
import dev.tutti.jit.NotInlined;
import dev.tutti.runtime.progress.Failures;
import dev.tutti.runtime.progress.ProgressEngine;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs blocking code as a task. The code holds the engine's lock, as every task does, except while it waits. */
final class BlockingTask implements Task, BlockingChannel {
    private final ProgressEngine engine;
    private final TaskChannel channel;
    private final ScratchPool pool;
    private final BooleanSupplier mayBlock;
    private final Consumer<BlockingChannel> body;
    private final List<ScratchPool.Block> scratch = new ArrayList<>(0);
    private boolean running;
    private boolean closed;
    private @Nullable TuttiException failure;

    BlockingTask(
            ProgressEngine engine,
            TaskChannel channel,
            ScratchPool pool,
            BooleanSupplier mayBlock,
            Consumer<BlockingChannel> body) {
        this.engine = engine;
        this.channel = channel;
        this.pool = pool;
        this.mayBlock = mayBlock;
        this.body = body;
    }

    @Override
    public void start() {
        running = true;
        if (mayBlock.getAsBoolean()) {
            runBody();
        } else {
            Thread.ofVirtual().name("tutti-collective").start(() -> {
                engine.enter();
                try {
                    runBody();
                } finally {
                    engine.exit();
                }
            });
        }
    }

    @Override
    public boolean test() {
        if (failure != null) {
            throw failure;
        }
        return !running;
    }

    @Override
    public void close() {
        closed = true;
        if (running) {
            // The body still uses the channel. This makes it throw, and runBody then closes the channel.
            channel.fail(new TuttiException("A collective was abandoned."));
        } else {
            channel.close();
        }
    }

    @Override
    public void send(Data data, int peer) {
        channel.send(data, 0, data.bytes(), peer);
        await();
    }

    @Override
    public void recv(Data data, int peer) {
        channel.receive(data, 0, data.bytes(), peer);
        await();
    }

    @Override
    @NotInlined
    public void sendrecv(Data send, int destination, Data receive, int source) {
        channel.receive(receive, 0, receive.bytes(), source);
        channel.send(send, 0, send.bytes(), destination);
        await();
    }

    @Override
    public Data scratchLike(Data data) {
        Data memory = channel.scratchLike(data);
        scratch.add(channel.takeScratch());
        return memory;
    }

    private void await() {
        if (!channel.idle()) {
            engine.await(channel);
            boolean _ = channel.idle();
        }
    }

    @NotInlined
    private void runBody() {
        try {
            if (!closed) {
                body.accept(this);
            }
        } catch (RuntimeException | Error e) {
            failure = Failures.of(e, "A collective failed");
            channel.fail(failure);
        } finally {
            running = false;
            for (ScratchPool.Block block : scratch) {
                pool.release(block);
            }
            scratch.clear();
            if (closed) {
                channel.close();
            }
            engine.noteEvent();
        }
    }
}
