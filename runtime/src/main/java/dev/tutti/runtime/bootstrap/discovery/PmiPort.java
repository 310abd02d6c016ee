package dev.tutti.runtime.bootstrap.discovery;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tutti.runtime.progress.WaitTimeout;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;

/** A connection to the port on which {@code mpiexec -pmi-port} serves PMI-1. It also tells a rank its job's size. */
final class PmiPort implements PmiChannel {
    /** The launcher's proxy is on this host, and answers a greeting or a goodbye without asking anyone. */
    private static final Duration LIMIT = Duration.ofMinutes(1);

    private final Socket socket = new Socket();
    private final String address;
    private final int rank;
    private final InputStream in;
    private final int size;

    /** Connects to {@code host:port}. */
    PmiPort(String address, int rank) throws IOException {
        this.address = address;
        this.rank = rank;
        try {
            socket.connect(parse(address), (int) LIMIT.toMillis());
            socket.setSoTimeout(POLL_MILLIS);
            in = new BufferedInputStream(socket.getInputStream());
            writeLine("cmd=initack pmiid=" + rank);
            var _ = expect("cmd=initack");
            size = Integer.parseInt(expect("cmd=set size=\\d{1,9}").replaceAll("\\D", ""));
            var _ = expect("cmd=set rank=" + rank);
            var _ = expect("cmd=set debug=.*");
        } catch (IOException | RuntimeException e) {
            socket.close();
            throw e;
        }
    }

    int size() {
        return size;
    }

    /** Says goodbye, for a rank that needed only the size. The launcher ends a job whose rank just hangs up. */
    void finish() throws IOException {
        try (socket) {
            writeLine("cmd=finalize");
            var _ = expect("cmd=finalize_ack");
        }
    }

    @Override
    public void writeLine(String line) throws IOException {
        socket.getOutputStream().write((line + "\n").getBytes(US_ASCII));
    }

    @Override
    public String readLine(WaitTimeout.Wait wait) throws IOException {
        StringBuilder line = new StringBuilder();
        while (line.length() < LONGEST_LINE) {
            wait.check();
            try {
                int next = in.read();
                if (next < 0) {
                    throw new IOException("the launcher has hung up");
                } else if (next == '\n') {
                    return line.toString();
                }
                line.append((char) next);
            } catch (SocketTimeoutException _) {
                // The wait decides whether to go on.
            }
        }
        throw new IOException("what answers there does not speak PMI-1");
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    @Override
    public String toString() {
        return "PMI_PORT " + address;
    }

    private String expect(String pattern) throws IOException {
        String line = readLine(new WaitTimeout(rank, LIMIT, LIMIT).begin(this::toString))
                .strip();
        if (!line.matches(pattern)) {
            throw new IOException("what answers there does not speak PMI-1");
        }
        return line;
    }

    private static InetSocketAddress parse(String address) throws IOException {
        int colon = address.lastIndexOf(':');
        try {
            return new InetSocketAddress(address.substring(0, colon), Integer.parseInt(address.substring(colon + 1)));
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new IOException("that is not host:port", e);
        }
    }
}
