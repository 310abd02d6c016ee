package dev.tutti.system.cluster;

import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Job;
import dev.tutti.Tutti;
import dev.tutti.TuttiException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Rank 1 twice sends a text, which rank 0 sends back. Each prints what it got. */
public final class Echo {
    static final String WORDS = "for the job only";
    static final int BYTES = 200_000;

    private Echo() {}

    public static void main(String[] arguments) {
        byte[] text = WORDS.repeat(BYTES / WORDS.length()).getBytes(StandardCharsets.US_ASCII);
        try (Job job = Tutti.join()) {
            Communicator world = job.world();
            for (int round = 0; round < 2; round++) {
                byte[] got = new byte[BYTES];
                if (world.rank() == 1) {
                    world.send(Data.of(text), 0, 0);
                }
                world.recv(Data.of(got), 1 - world.rank(), 0);
                System.out.println(Arrays.equals(got, text) ? "intact" : "wrong");
                if (world.rank() == 0) {
                    world.send(Data.of(text), 1, 0);
                }
            }
        } catch (TuttiException e) {
            System.out.println(e.getMessage());
        }
    }
}
