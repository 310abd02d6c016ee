package dev.tutti.runtime.bootstrap.discovery;

import dev.tutti.runtime.progress.WaitTimeout;
import java.io.Closeable;
import java.io.IOException;

/** Carries the lines of PMI-1 between a rank and its launcher. */
interface PmiChannel extends Closeable {
    int LONGEST_LINE = 4096;

    /** How often a read looks at its timeout. */
    int POLL_MILLIS = 100;

    void writeLine(String line) throws IOException;

    String readLine(WaitTimeout.Wait wait) throws IOException;
}
