import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/**
 * Starts MPJ Express's ranks as processes on its {@code niodev} device. Its own starter needs a daemon on each host, so
 * this plays the starter's part: it collects each rank's two ports and tells everybody.
 */
final class MpjExpress {
    private static final Path HOME = Path.of("/usr/share/mpj");
    private static final String LIBRARY = HOME + "/lib/mpj.jar:/usr/share/java/log4j-1.2.jar";

    /** The starter's default. */
    private static final int EAGER_LIMIT = 128 * 1024;

    private MpjExpress() {}

    static void start(Contestant contestant, int ranks, Workshop workshop) throws IOException, InterruptedException {
        if (!Files.isDirectory(HOME)) {
            throw new IllegalStateException("there is no MPJ Express. On Debian: sudo apt install libmpj-java");
        }
        Properties settings = new Properties();
        try (var file = Files.newInputStream(HOME.resolve("conf/mpjexpress.conf"))) {
            settings.load(file);
        }
        workshop.note("MPJ Express " + settings.getProperty("mpjexpress.version") + " (niodev)");
        Path classes = workshop.compileJava(LIBRARY, "MpjBench");
        try (ServerSocket server = new ServerSocket(0, ranks, InetAddress.getLoopbackAddress())) {
            server.setSoTimeout(60_000);
            String job = "#Number of Processes;%d;#Protocol Switch Limit;%d;#Server Name;%s;#Server Port;%d"
                    .formatted(ranks, EAGER_LIMIT, server.getInetAddress().getHostAddress(), server.getLocalPort());
            for (int rank = 0; rank < ranks; rank++) {
                ProcessBuilder command = Workshop.command(
                        List.of(Workshop.JDK.resolve("java"), "-cp", classes + ":" + LIBRARY, "MpjBench"),
                        List.of(rank, job, "niodev", contestant.pipes));
                command.environment().put("MPJ_HOME", HOME.toString());
                contestant.start(command);
            }
            introduce(server, ranks);
        }
    }

    private static void introduce(ServerSocket server, int ranks) throws IOException {
        List<Socket> sockets = new ArrayList<>();
        // The device hangs unless it is told of the ranks in their order.
        String[] addresses = new String[ranks];
        while (sockets.size() < ranks) {
            sockets.add(server.accept());
            DataInputStream in = new DataInputStream(sockets.getLast().getInputStream());
            in.readUTF();
            int writePort = in.readInt();
            int readPort = in.readInt();
            int rank = in.readInt();
            addresses[rank] =
                    "%s@%d@%d@%d@0".formatted(server.getInetAddress().getHostAddress(), readPort, writePort, rank);
        }
        for (Socket socket : sockets) {
            try (socket) {
                new DataOutputStream(socket.getOutputStream())
                        .writeUTF("#Peer Information;" + String.join(";", addresses));
            }
        }
    }
}
