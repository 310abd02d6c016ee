package dev.tutti.system.file;

import static dev.tutti.SharedFile.at;
import static dev.tutti.system.file.FileJobs.fails;
import static dev.tutti.system.file.FileJobs.job;
import static dev.tutti.system.file.FileJobs.names;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Collective.Kind;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.FileFailedException.Reason;
import dev.tutti.Job;
import dev.tutti.RankFailedException;
import dev.tutti.Rendezvous;
import dev.tutti.SharedFile;
import dev.tutti.coll.CollComponent;
import dev.tutti.coll.CollQuery;
import dev.tutti.coll.Offer;
import dev.tutti.system.Command;
import dev.tutti.system.Running;
import dev.tutti.system.cluster.Cluster;
import dev.tutti.system.cluster.Host;
import dev.tutti.testing.Ports;
import dev.tutti.tools.Needs;
import dev.tutti.tools.Tool;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The failures that take processes: deaths, a full disk, and hosts with disks of their own. */
class FileFailuresIT {
    @TempDir
    Path folder;

    /** Stops its rank for good at the first collective after something has been written to a temporary file. */
    record Stall(Path folder, boolean active) implements CollComponent {
        @Override
        public String name() {
            return "stall";
        }

        @Override
        public String description() {
            return "Stops a rank in the middle of writeOrdered.";
        }

        @Override
        public Offer query(CollQuery query) {
            return Offer.of(100, EnumSet.of(Kind.ALLREDUCE), context -> call -> {
                if (active && Stream.of(folder.toFile().listFiles()).anyMatch(Stall::isWrittenTemporary)) {
                    System.out.println("stalled");
                    while (true) {
                        LockSupport.park();
                    }
                }
                return context.below().prepare(call);
            });
        }

        private static boolean isWrittenTemporary(File file) {
            return file.getName().endsWith(".tmp") && file.length() > 0;
        }
    }

    /** Rank 0 of a job of so many ranks, which stalls. */
    static final class StalledWriter {
        public static void main(String[] arguments) {
            write(Path.of(arguments[0]), 0, Integer.parseInt(arguments[1]), arguments[2]);
        }

        static void write(Path file, int rank, int size, String address) {
            try (Job job = job().component(new Stall(file.getParent(), rank == 0))
                    .rendezvous(new Rendezvous(rank, size, address, "secret"))
                    .join()) {
                job.world().writeOrdered(file, Data.of("new".getBytes(UTF_8)));
            }
        }
    }

    private Running startStalledWriter(Path file, int size, String address) {
        return Command.of(Stream.concat(Host.javaWords(StalledWriter.class).stream(), Stream.of(file, size, address))
                        .toArray())
                .start();
    }

    @Test
    void aSurvivorOfRankZeroLeavesTheOldFileAndNoOther() throws IOException {
        Path file = Files.writeString(folder.resolve("out"), "old");
        String address = Ports.freeAddress();
        try (Running first = startStalledWriter(file, 2, address)) {
            var survivor = CompletableFuture.runAsync(() -> StalledWriter.write(file, 1, 2, address));
            first.awaitOutput(out -> out.contains("stalled"));
            assertThat(names(folder)).hasSize(2);
            first.handle().destroyForcibly();
            assertThatThrownBy(survivor::join).hasCauseInstanceOf(RankFailedException.class);
        }
        assertThat(names(folder)).containsExactly("out");
        assertThat(file).hasContent("old");
    }

    @Test
    void aJobThatIsToldToEndDeletesItsTemporaryFile() throws IOException {
        try (Running only = startStalledWriter(folder.resolve("out"), 1, Ports.freeAddress())) {
            only.awaitOutput(out -> out.contains("stalled"));
            only.handle().destroy();
            only.await().exitedWith(143);
        }
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void theNextWriteDeletesTheTemporaryFileOfAKilledJobButNotOfALiveOne() throws IOException {
        Path next = folder.resolve("next");
        try (Running only = startStalledWriter(folder.resolve("out"), 1, Ports.freeAddress())) {
            only.awaitOutput(out -> out.contains("stalled"));
            job().execute(1, world -> world.writeOrdered(next, Data.empty()));
            assertThat(names(folder)).hasSize(2);
            only.handle().destroyForcibly();
            only.await().exitedWith(137);
        }
        job().execute(1, world -> world.writeOrdered(next, Data.empty()));
        assertThat(names(folder)).containsExactly("next");
    }

    /** Is given a folder with room for 1 MiB. */
    static final class OnSmallDisk {
        public static void main(String[] arguments) throws IOException {
            Path disk = Path.of(arguments[0]);
            Path old = Files.writeString(disk.resolve("old"), "old");
            Data part = Data.of(new long[1 << 17]);
            job().execute(3, world -> {
                fails(
                        Reason.NO_SPACE,
                        "No space",
                        () -> world.writeOrdered(old, world.rank() == 1 ? part : Data.empty()));
                SharedFile file = world.openFile(disk.resolve("new"), CREATE, WRITE, DELETE_ON_CLOSE);
                fails(Reason.NO_SPACE, "Rank 0", () -> file.preallocate(1 << 21));
                file.setView(8L * world.rank(), Datatype.LONG, Datatype.resized(Datatype.LONG, 0, 24));
                fails(Reason.NO_SPACE, "No space", () -> file.writeAll(at(0), part));
                fails(Reason.NO_SPACE, "No space", file.iwriteAll(at(0), part)::await);
                fails(Reason.NO_SPACE, "No space", file::sync);
                if (world.rank() == 2) {
                    fails(Reason.NO_SPACE, "Rank 2", () -> file.write(at(1 << 20), part));
                }
                fails(Reason.NO_SPACE, "Rank 2", file::close);
            });
            assertThat(names(disk)).containsExactly("old");
            assertThat(old).hasContent("old");
        }
    }

    @Test
    @Needs(Tool.USER_NAMESPACES)
    void aFullDiskIsAnErrorOnEveryRank() {
        String mount = "mount -t tmpfs -o size=1m small \"$0\" && exec \"$@\" \"$0\"";
        Stream<Object> words = Stream.of("unshare", "-rm", "sh", "-c", mount, folder);
        Command.of(Stream.concat(words, Host.javaWords(OnSmallDisk.class).stream())
                        .toArray())
                .run()
                .succeeded();
    }

    /** Its working folder is shared, and each host has a /dev/shm of its own. */
    static final class OnTwoHosts {
        public static void main(String[] arguments) throws IOException {
            try (Job job = job().join()) {
                Communicator world = job.world();
                Path shared = Path.of("shared");
                world.writeOrdered(shared, Data.of("a\n".getBytes(UTF_8)));
                try (SharedFile file = world.openFile(shared, WRITE)) {
                    file.setView(world.rank() + 4, Datatype.BYTE, Datatype.resized(Datatype.BYTE, 0, 2));
                    file.writeAll(at(0), Data.of((world.rank() == 0 ? "bc" : "\n\n").getBytes(UTF_8)));
                }
                assertThat(world.lines(shared)).isEqualTo(world.rank() == 0 ? List.of("a", "a") : List.of("b", "c"));

                Path own = Files.writeString(Path.of("/dev/shm/own"), "a\nb\n");
                assertThat(world.lines(own)).containsExactly(world.rank() == 0 ? "a" : "b");
                fails(Reason.NOT_SAME, "of rank 1 on b", () -> world.openFile(own, WRITE));
                fails(Reason.NOT_SAME, "of rank 1 on b", () -> world.writeOrdered(own, Data.empty()));
                Files.writeString(own, "a\n" + world.rank() + "\n");
                fails(Reason.NOT_SAME, "differ in their contents", () -> world.lines(own));
            }
        }
    }

    @Test
    @Needs(Tool.CLUSTER)
    @Tag("slow")
    void hostsAreToldWhetherTheyShareAFile() {
        try (Cluster cluster = Cluster.of("a", "b")) {
            List<Running> ranks = Stream.of(0, 1)
                    .map(rank -> cluster.hosts()
                            .get(rank)
                            .java(OnTwoHosts.class)
                            .env("TUTTI_RANK", rank)
                            .env("TUTTI_SIZE", 2)
                            .env("TUTTI_RENDEZVOUS", "a:7000")
                            .env("TUTTI_SECRET", "secret")
                            .start())
                    .toList();
            ranks.forEach(rank -> rank.await().succeeded());
        }
    }
}
