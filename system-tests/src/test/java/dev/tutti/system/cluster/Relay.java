package dev.tutti.system.cluster;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Passes each connection on to the same port of an address. It captures every stream in a file of the folder {@code
 * capture}, and alters one byte of each that is long enough. The arguments are the address, the first and last port,
 * and that byte's offset.
 */
public final class Relay {
    private Relay() {}

    public static void main(String[] arguments) throws IOException {
        InetAddress target = InetAddress.getByName(arguments[0]);
        long altered = Long.parseLong(arguments[3]);
        for (int port = Integer.parseInt(arguments[1]); port <= Integer.parseInt(arguments[2]); port++) {
            ServerSocket listener = new ServerSocket(port);
            Thread.ofPlatform().start(() -> serve(listener, target, altered));
        }
        System.out.println("ready");
    }

    private static void serve(ServerSocket listener, InetAddress target, long altered) {
        while (true) {
            try {
                Socket caller = listener.accept();
                try {
                    Socket callee = new Socket(target, listener.getLocalPort());
                    Thread.ofPlatform().start(() -> pass(caller, callee, altered));
                    Thread.ofPlatform().start(() -> pass(callee, caller, altered));
                } catch (IOException notListeningYet) {
                    caller.close();
                }
            } catch (IOException _) {
                return;
            }
        }
    }

    private static void pass(Socket from, Socket to, long altered) {
        try (to;
                OutputStream capture = Files.newOutputStream(Files.createTempFile(Path.of("capture"), "", ""))) {
            InputStream in = from.getInputStream();
            byte[] bytes = new byte[1 << 16];
            long offset = 0;
            for (int count = in.read(bytes); count >= 0; count = in.read(bytes)) {
                capture.write(bytes, 0, count);
                if (offset <= altered && altered < offset + count) {
                    bytes[(int) (altered - offset)] ^= 1;
                }
                offset += count;
                to.getOutputStream().write(bytes, 0, count);
            }
        } catch (IOException _) {
            // One end has hung up, and now the other hears of it.
        }
    }
}
