package dev.tutti.launcher.output;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** The clock of each {@link MergedOutput} that holds something back. It stands still while its spool is full. */
final class Ticker implements Consumer<MergedOutput> {
    private final Spool spool;
    private final BlockingQueue<MergedOutput> waiting = new LinkedBlockingQueue<>();
    private final AtomicBoolean started = new AtomicBoolean();

    Ticker(Spool spool) {
        this.spool = spool;
    }

    @Override
    public void accept(MergedOutput output) {
        waiting.add(output);
        if (!started.getAndSet(true)) {
            Thread.ofPlatform().daemon().name("output-ticker").start(this::run);
        }
    }

    private void run() {
        try {
            while (true) {
                List<MergedOutput> due = new ArrayList<>(List.of(waiting.take()));
                Thread.sleep(MergedOutput.TICK_MILLIS);
                spool.awaitRoom();
                waiting.drainTo(due);
                for (MergedOutput output : due) {
                    if (output.tick()) {
                        waiting.add(output);
                    }
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
