package dev.tutti.launcher.output;

import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Consumer;

/** One rank's file in the {@link OutputFolder}, for both of its streams. */
final class RankLog implements ByteSink {
    private final Consumer<IOException> whenFailed;
    private OutputStream out = OutputStream.nullOutputStream();
    private int openStreams = 2;

    RankLog(OutputFolder folder, int rank, Consumer<IOException> whenFailed) {
        this.whenFailed = whenFailed;
        try {
            out = folder.open(rank);
        } catch (IOException e) {
            whenFailed.accept(e);
        }
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
        try {
            out.write(bytes, offset, length);
        } catch (IOException e) {
            whenFailed.accept(e);
        }
    }

    synchronized void streamEnded() {
        if (--openStreams == 0) {
            try {
                out.close();
            } catch (IOException e) {
                whenFailed.accept(e);
            }
        }
    }
}
