package org.example.diagnostics;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;

/** What is logged while it is open. */
final class Log implements AutoCloseable {
    private final PrintStream before = System.err;
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    Log() {
        System.setErr(new PrintStream(bytes, true, UTF_8));
    }

    String text() {
        return bytes.toString(UTF_8);
    }

    void await(String words) throws InterruptedException {
        while (!text().contains(words)) {
            Thread.sleep(5);
        }
    }

    @Override
    public void close() {
        System.setErr(before);
    }
}
