package org.example.diagnostics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.example.diagnostics.Ranks.failures;
import static org.example.diagnostics.Ranks.ints;

import com.typesafe.config.Config;
import dev.tutti.Collective;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Op;
import dev.tutti.PersistentRequest;
import dev.tutti.Request;
import dev.tutti.Tutti;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TraceTest {
    @TempDir
    Path folder;

    @Test
    void eachCallOfEachRankHasItsBytesCommunicatorComponentAndAlgorithm() throws IOException {
        traced().set("coll_tuned_bcast_algorithm", "binomial")
                .set("coll_demo_priority", "100")
                .run(3, world -> {
                    world.allreduce(ints(2), Op.SUM);
                    world.bcast(ints(5), 0);
                    Communicator part = world.split(world.rank() == 0 ? 0 : 1, 0);
                    PersistentRequest again = part.persistent(Collective.bcast(ints(1), 0));
                    again.start().await();
                    return again.start().await();
                });
        Trace trace = Trace.read(file());
        assertThat(trace.events().getFirst().getInt("args.version")).isEqualTo(1);
        for (int rank = 0; rank < 3; rank++) {
            String part = rank == 0
                    ? "bcast 4 communicator 3 of rank 0 self direct"
                    : "bcast 4 communicator 3 of rank 1 tuned binomial";
            assertThat(trace.calls(rank).stream().map(TraceTest::words))
                    .containsExactly("allreduce 8 world shm direct", "bcast 20 world tuned binomial", part, part);
        }
    }

    @Test
    void theCallsInsideAComponentAreNotTheProgramsOwn() throws IOException {
        traced().set("coll", "^shm")
                .set("coll_hierarchical_group_size", "2")
                .set("coll_check_enable", "true")
                .run(4, world -> {
                    world.allreduce(ints(1), Op.SUM);
                    return true;
                });
        assertThat(Trace.read(file()).calls(2).stream().map(TraceTest::words))
                .containsExactly("allreduce 4 world hierarchical direct");
    }

    @Test
    void ranksWithoutASharedFolderFillOneFileOverSeveralBatches() throws IOException {
        int calls = 1_100;
        assertThat(Ranks.separately(
                        2,
                        rank -> (rank == 0 ? traced() : traced().set("coll_trace_file", "/no/such/folder"))
                                .set("transport", "tcp"),
                        world -> {
                            for (int call = 0; call < calls; call++) {
                                world.barrier();
                            }
                        }))
                .containsOnly("");
        Trace trace = Trace.read(file());
        assertThat(trace.calls(1).stream().map(event -> event.getInt("args.call")))
                .containsExactlyElementsOf(
                        IntStream.rangeClosed(1, calls).boxed().toList());
        // Nobody leaves a barrier before the other has entered it.
        List<? extends Config> starts = trace.of(0, "XB");
        List<? extends Config> ends = trace.calls(1);
        assertThat(IntStream.range(0, calls))
                .allMatch(call -> starts.get(call).getDouble("ts") <= Trace.end(ends.get(call)));
    }

    @Test
    void callsBeyondTheRateAreCounted() throws IOException {
        failures(
                traced().set("coll_trace_rate", "1"),
                1,
                world -> IntStream.range(0, 500).forEach(_ -> world.bcast(ints(1), 0)));
        List<? extends Config> events = Trace.read(file()).calls(0);
        assertThat(events).hasSizeBetween(11, 499);
        assertThat(events.stream()
                        .mapToInt(event -> event.hasPath("args.calls") ? event.getInt("args.calls") : 1)
                        .sum())
                .isEqualTo(500);
        assertThat(events.stream().mapToInt(event -> event.getInt("args.bytes")).sum())
                .isEqualTo(2_000);
    }

    @Test
    void callsThatOverlapHaveRowsOfTheirOwn() throws IOException {
        traced().run(2, world -> {
            if (world.rank() == 1) {
                world.recv(Data.empty(), 0, 0);
            }
            List<Request> pending = Stream.generate(() -> world.start(Collective.barrier()))
                    .limit(3)
                    .toList();
            if (world.rank() == 0) {
                world.send(Data.empty(), 1, 0);
            }
            return Request.awaitAll(pending);
        });
        assertThat(Trace.read(file()).calls(0).stream().map(event -> event.getInt("tid")))
                .hasSize(4)
                .doesNotHaveDuplicates();
    }

    @Test
    void pointToPointCallsHaveTheirPeerTagAndLengthAndOneThatHangsIsInTheFile() throws IOException {
        try (Log log = new Log()) {
            traced().execute(2, world -> {
                if (world.rank() == 0) {
                    while (Trace.readSoFar(file()).of(1, "B").isEmpty()) {
                        Thread.sleep(10);
                    }
                    world.isend(ints(2), 1, 7).await();
                } else {
                    world.probe(Communicator.ANY_SOURCE, Communicator.ANY_TAG);
                    world.recv(ints(9), Communicator.ANY_SOURCE, 7);
                }
            });
            assertThat(log.text()).containsPattern("send +1 +8 ").containsPattern("recv +1 +8 ");
        }
        Trace trace = Trace.read(file());
        assertThat(Stream.of(trace.calls(0), trace.of(1, "B").subList(0, 1), trace.calls(1))
                        .flatMap(List::stream)
                        .map(event -> Stream.of("name", "args.communicator", "args.peer", "args.tag", "args.bytes")
                                .map(event::getString)
                                .collect(Collectors.joining(" "))))
                .containsExactly("send world 1 7 8", "probe world -1 -1 0", "probe world 0 7 0", "recv world 0 7 8");
    }

    @Test
    void aCallThatHangsIsInTheFileWhileItDoesAndTheTableNamesTheLateRank() throws IOException {
        try (Log log = new Log()) {
            assertThat(failures(traced(), 3, world -> {
                        while (world.rank() == 1
                                && Trace.readSoFar(file()).of(2, "B").isEmpty()) {
                            Thread.sleep(10);
                        }
                        world.allreduce(ints(2), Op.SUM);
                    }))
                    .containsOnly("");
            assertThat(log.text())
                    .containsPattern("allreduce +3 +24 +\\d+\\.\\d+")
                    .contains("The others waited most for rank 1: ");
        }
        assertThat(Trace.read(file()).of(2, "BE").stream().map(event -> event.getString("ph")))
                .containsExactly("B", "E");
    }

    @Test
    void aCallThatFailedIsMarked() throws IOException {
        failures(traced().set("coll_check_enable", "true"), 2, world -> world.bcast(ints(1), world.rank()));
        assertThat(Trace.read(file()).calls(1)).singleElement().matches(event -> event.getBoolean("args.failed"));
    }

    @Test
    void theCallsAfterRankZeroHasFinishedAndTheWorldHasFailedAreThere() throws IOException {
        CountDownLatch finished = new CountDownLatch(1);
        traced().run(3, world -> {
            Communicator rest = world.split(world.rank() == 0 ? 0 : 1, 0);
            if (world.rank() == 0) {
                world.recv(Data.empty(), 1, 0);
                world.recv(Data.empty(), 2, 0);
                world.revoke();
                finished.countDown();
            } else {
                world.send(Data.empty(), 0, 0);
                finished.await();
                rest.barrier();
            }
            return true;
        });
        assertThat(Trace.read(file()).calls(2).stream().map(event -> event.getString("name")))
                .containsExactly("send", "barrier");
    }

    @Test
    void aRankThatWaitsForRankZeroStillLearnsThatItHasLeft() {
        List<String> failures = failures(traced().set("coll_trace_linger", "10ms"), 2, world -> {
            if (world.rank() == 1) {
                world.barrier();
            }
        });
        assertThat(failures.get(1)).contains("Rank 0 is gone");
    }

    @Test
    void aPathThatCannotBeWrittenFailsEveryRankAsItJoins() throws IOException {
        String path = folder.resolve("absent/run.json").toString();
        assertThat(Ranks.separately(2, _ -> traced().set("coll_trace_file", path), _ -> {}))
                .allSatisfy(
                        failure -> assertThat(failure).contains("coll_trace_file", path, "No such file or directory"));
    }

    @Test
    void aTraceOfOneCommunicatorIsRefused() {
        assertThat(failures(Tutti.builder(), 1, world -> world.dup(Map.of("coll_trace_file", file().toString()))))
                .singleElement()
                .asString()
                .contains("trace cannot be switched on for one communicator");
    }

    @Test
    void aProcessKeepsTheTracesOfItsEarlierJobsButNotThatOfAnEarlierRun() throws IOException {
        Files.writeString(folder.resolve("run.json"), "an earlier run");
        for (int length = 1; length <= 3; length++) {
            Data data = ints(length);
            traced().set("coll_trace_file", folder.resolve("run.json").toString())
                    .execute(1, world -> world.bcast(data, 0));
        }
        List<String> names = List.of("run.1.json", "run.2.json", "run.json");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrderElementsOf(names);
        for (int job = 0; job < 3; job++) {
            Config call = Trace.read(folder.resolve(names.get(job))).calls(0).getFirst();
            assertThat(call.getInt("args.bytes")).isEqualTo(Integer.BYTES * (job + 1));
        }
    }

    @Test
    void quotesInAPathStayText() throws IOException {
        Path odd = folder.resolve("a\"}],\\\n\t.json");
        traced().set("coll_trace_file", odd.toString()).run(1, Communicator::rank);
        assertThat(Trace.read(odd).events().getFirst().getString("args.file")).isEqualTo(odd.toString());
    }

    @Test
    void aFlightRecordingHasTheSameCalls() throws IOException {
        Path dump = folder.resolve("run.jfr");
        try (Recording recording = new Recording()) {
            recording.enable("dev.tutti.Collective");
            recording.start();
            failures(traced().set("coll_tuned_bcast_algorithm", "binomial"), 2, world -> world.bcast(ints(3), 0));
            recording.dump(dump);
        }
        assertThat(RecordingFile.readAllEvents(dump).stream()
                        .filter(event -> event.getEventType().getName().equals("dev.tutti.Collective"))
                        .map(event -> Stream.of("rank", "operation", "bytes", "communicator", "component", "algorithm")
                                .map(field -> event.<Object>getValue(field).toString())
                                .collect(Collectors.joining(" "))))
                .containsExactlyInAnyOrder("0 bcast 12 world tuned binomial", "1 bcast 12 world tuned binomial");
    }

    private Path file() {
        return folder.resolve("run.json");
    }

    private Tutti.Builder traced() {
        return Tutti.builder()
                .set("coll_trace_file", file().toString())
                .set("coll_trace_linger", "60s")
                .set("job_timeout", "60s");
    }

    private static String words(Config event) {
        return Stream.of("name", "args.bytes", "args.communicator", "args.component", "args.algorithm")
                .map(event::getString)
                .collect(Collectors.joining(" "));
    }
}
