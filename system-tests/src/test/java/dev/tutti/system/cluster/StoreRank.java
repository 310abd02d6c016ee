package dev.tutti.system.cluster;

import dev.tutti.Bootstrap;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.RankFailedException;
import dev.tutti.Tutti;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.jspecify.annotations.Nullable;

/** A rank that joins through a store in the current folder, and goes on once rank 0 has been killed. */
public final class StoreRank implements Bootstrap.Store {
    private StoreRank() {}

    @Override
    public void put(String key, byte[] value) throws IOException {
        Files.move(Files.write(Path.of("draft"), value), Path.of(key), StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public byte @Nullable [] get(String key) throws IOException {
        return Files.exists(Path.of(key)) ? Files.readAllBytes(Path.of(key)) : null;
    }

    /** The arguments are the rank and the size. */
    public static void main(String[] arguments) throws IOException {
        Bootstrap bootstrap = Bootstrap.of(
                Integer.parseInt(arguments[0]), Integer.parseInt(arguments[1]), Cluster.SECRET, new StoreRank());
        try (Job job = Tutti.builder().bootstrap(bootstrap).join()) {
            Communicator world = job.world();
            System.out.println("sum " + world.allreduce(1, Op.SUM));
            if (world.rank() == 0) {
                System.in.readAllBytes();
                Runtime.getRuntime().halt(1);
            }
            try {
                world.recv(Data.empty(), 0, 0);
            } catch (RankFailedException e) {
                System.out.println(
                        "lost " + e.rank() + ", sum " + world.shrink().allreduce(1, Op.SUM));
            }
        }
    }
}
