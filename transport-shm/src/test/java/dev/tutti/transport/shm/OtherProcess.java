package dev.tutti.transport.shm;

import dev.tutti.transport.contract.Rank;
import dev.tutti.transport.contract.Ranks;
import dev.tutti.transport.contract.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;

/** The programs that {@link ShmProcessesTest} starts. They have no native access. */
final class OtherProcess {
    private OtherProcess() {}

    static void main(String[] arguments) throws IOException {
        switch (arguments[0]) {
            case "attributes" ->
                IO.println(new ShmComponent().capabilities(Settings.DEFAULTS).describe());
            case "send" -> sendAndWait(HexFormat.of().parseHex(arguments[1]));
            case "fill" -> fill(Path.of(arguments[1]));
            default -> throw new IllegalArgumentException(arguments[0]);
        }
    }

    private static void sendAndWait(byte[] peer) throws IOException {
        try (Rank rank = new Rank(new ShmComponent(), Settings.DEFAULTS, 1, 2, Ranks.SECRET)) {
            IO.println(HexFormat.of().formatHex(rank.transport.address()));
            if (rank.transport.reaches(0, peer)) {
                rank.connect(0, peer);
                for (int length = 0; length < 100; length++) {
                    rank.send(0, length);
                }
                IO.println("sent");
            } else {
                IO.println("out of reach");
            }
            IO.readln();
        }
    }

    /** Runs in a file system of 1 MiB. */
    private static void fill(Path directory) throws IOException {
        Settings settings = Settings.DEFAULTS.with(ShmComponent.DIRECTORY, directory.toString());
        try (Ranks ranks = new Ranks(new ShmComponent(), settings, 3)) {
            ranks.pass(0, 1, 1000);
            Files.write(
                    directory.resolve("ballast"),
                    new byte[(int) directory.toFile().getUsableSpace()]);

            Rank rank = ranks.get(0);
            rank.await(() -> rank.offer(2, 1000) || rank.losses.containsKey(2));
            IO.println("new ring: " + rank.losses.get(2));
            for (int frame = 0; frame < 1000; frame++) {
                ranks.pass(0, 1, 1000);
            }
            IO.println("old ring: " + ranks.get(1).received[0]);
            try (Ranks _ = new Ranks(new ShmComponent(), settings, 1)) {
                IO.println("new rank: opened");
            } catch (IOException e) {
                IO.println("new rank: " + e.getMessage());
            }
        }
    }
}
