package org.example.diagnostics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.example.diagnostics.Ranks.ints;

import dev.tutti.Collective;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Job;
import dev.tutti.JobMXBean;
import dev.tutti.JobMetrics;
import dev.tutti.Op;
import dev.tutti.PersistentRequest;
import dev.tutti.Request;
import dev.tutti.SendMode;
import dev.tutti.Tutti;
import dev.tutti.call.OperationNames;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.management.JMX;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class MetricsTest {
    @Test
    void theIdIsTheSameOnAllRanksAndNewForEachJobOfOneSecret() throws IOException {
        Set<String> ids = ConcurrentHashMap.newKeySet();
        for (int job = 1; job <= 2; job++) {
            assertThat(Ranks.separately(
                            2,
                            _ -> Tutti.builder(),
                            world -> ids.add(world.job().id())))
                    .containsOnly("");
            assertThat(ids).hasSize(job).allMatch(id -> id.matches("[0-9a-f]{16}"));
        }
    }

    @Test
    void everyOperationHasACounterFromTheStartAndAfterTheEnd() {
        Job job = Tutti.join();
        assertThat(job.metrics().operations().values()).containsOnly(new JobMetrics.Operation(0, 0, 0));
        job.self().barrier();
        job.close();
        assertThat(job.metrics().operations()).hasSize(Collective.Kind.values().length + 4);
        assertThat(OperationNames.SEND).isEqualTo(Collective.Kind.values().length);
        assertThat(used(job.metrics())).containsExactly("barrier 1 0");
    }

    @ParameterizedTest
    @CsvSource({"'', 0", "^shm, 0", "^shm, 2"})
    void eachFormCountsOnceAndAComponentsOwnCallsDoNot(String coll, String groupSize) {
        Tutti.Builder builder = Tutti.builder().set("coll", coll).set("coll_hierarchical_group_size", groupSize);
        assertThat(builder.run(4, world -> {
                    world.allreduce(ints(2), Op.SUM);
                    Communicator copy = world.dup();
                    copy.start(Collective.allreduce(ints(3), Op.SUM)).await();
                    world.run(Collective.allgather(ints(1), ints(4)));
                    PersistentRequest again = copy.persistent(Collective.bcast(ints(5), 0));
                    again.start().await();
                    again.start().await();
                    return used(world.job().metrics());
                }))
                .containsOnly(List.of("allgather 1 16", "allreduce 2 20", "bcast 2 40"));
    }

    @Test
    void messagesCountWithTheLengthThatArrived() {
        assertThat(Tutti.builder().run(2, world -> {
                    if (world.rank() == 0) {
                        world.send(ints(1), 1, 0);
                        world.send(ints(2), 1, 0, SendMode.BUFFERED);
                        world.issend(ints(3), 1, 0).await();
                        world.persistentSend(ints(4), 1, 0, SendMode.STANDARD)
                                .start()
                                .await();
                        world.send(ints(9), Communicator.NULL_RANK, 0);
                    } else {
                        world.recv(ints(100), 0, 0);
                        world.irecv(ints(100), Communicator.ANY_SOURCE, 0).await();
                        world.mprobe(0, 0).recv(ints(100));
                        world.persistentRecv(ints(100), 0, 0).start().await();
                        assertThat(world.irecv(ints(100), 1, 1).cancel()).isTrue();
                    }
                    return used(world.job().metrics());
                }))
                .containsExactly(List.of("send 4 40"), List.of("probe 1 0", "recv 5 40"));
    }

    /** Rank 1 acts only once rank 0's counter has shown 30 ms, so each wait must count while it lasts. */
    @ParameterizedTest
    @CsvSource({"barrier, call", "barrier, request", "recv, call", "recv, all", "recv, any", "probe, call", "send, call"
    })
    void aWaitIsChargedToItsOperationWhileItLasts(String operation, String way) {
        AtomicReference<Job> waiting = new AtomicReference<>();
        long begun = System.nanoTime();
        Tutti.builder().execute(2, world -> {
            if (world.rank() == 0) {
                waiting.set(world.job());
                switch (operation + " " + way) {
                    case "barrier call" -> world.barrier();
                    case "barrier request" -> world.start(Collective.barrier()).await();
                    case "recv call" -> world.recv(ints(1), 1, 0);
                    case "recv all" -> Request.awaitAll(List.of(world.irecv(ints(1), 1, 0)));
                    case "recv any" -> Request.awaitAny(List.of(world.irecv(ints(1), 1, 0)));
                    case "probe call" ->
                        world.recv(ints(1), 1, world.probe(1, 0).tag());
                    default -> world.ssend(ints(1), 1, 0);
                }
                return;
            }
            while (waiting.get() == null || waited(waiting.get(), operation) < 30_000_000) {
                Thread.sleep(5);
            }
            switch (operation + " " + way) {
                case "barrier call" -> world.barrier();
                case "barrier request" -> world.start(Collective.barrier()).await();
                case "send call" -> world.recv(ints(1), 0, 0);
                default -> world.send(ints(1), 0, 0);
            }
        });
        assertThat(waiting.get().metrics().operations().values().stream()
                        .mapToLong(JobMetrics.Operation::waitNanos)
                        .sum())
                .isEqualTo(waited(waiting.get(), operation))
                .isLessThan(System.nanoTime() - begun);
    }

    @ParameterizedTest
    @CsvSource({"shm, ''", "shm, ^shm", "tcp, ''"})
    void aTransportCountsMessagesAndCollectivesHoweverTheyTravel(String transport, String coll) {
        int length = 1 << 20;
        Tutti.builder().set("transport", transport).set("coll", coll).execute(2, world -> {
            world.barrier();
            long before = world.job().metrics().bytesSent().get(transport);
            try (Arena arena = Arena.ofShared()) {
                for (Data data : List.of(Data.of(new byte[length]), Data.of(arena.allocate(length)))) {
                    world.bcast(data, 0);
                    if (world.rank() == 0) {
                        world.send(data, 1, 0);
                    } else {
                        world.recv(data, 0, 0);
                    }
                }
            }
            world.sendrecv(ints(2), world.rank(), 0, ints(2), world.rank(), 0);
            assertThat(world.job().metrics().bytesSent())
                    .containsOnly(entry("self", 8L), entry(transport, before + (world.rank() == 0 ? 4L * length : 0)));
        });
    }

    @Test
    void eachRankIsInJmxUntilItCloses() throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        List<ObjectName> names = Tutti.builder().run(2, world -> {
            world.allreduce(ints(2), Op.SUM);
            ObjectName name =
                    new ObjectName("dev.tutti:type=Job,id=" + world.job().id() + ",rank=" + world.rank());
            while (!server.isRegistered(name)) {
                Thread.sleep(20);
            }
            JobMXBean bean = JMX.newMXBeanProxy(server, name, JobMXBean.class);
            assertThat(new JobMetrics(bean.getOperations(), bean.getBytesSent()))
                    .isEqualTo(world.job().metrics());
            return name;
        });
        assertThat(names).noneMatch(server::isRegistered);
    }

    @Test
    void aFlightRecordingNeedsNoTrace(@TempDir Path folder) throws IOException {
        Path dump = folder.resolve("run.jfr");
        String job;
        try (Recording recording = new Recording()) {
            recording.setToDisk(false);
            recording.start();
            job = Tutti.builder()
                    .set("coll_tuned_bcast_algorithm", "binomial")
                    .run(2, world -> {
                        world.bcast(ints(3), 0);
                        world.start(Collective.allreduce(ints(1), Op.SUM)).await();
                        if (world.rank() == 0) {
                            world.send(ints(2), 1, 7);
                        } else {
                            world.recv(ints(9), Communicator.ANY_SOURCE, Communicator.ANY_TAG);
                        }
                        return world.job().id();
                    })
                    .getFirst();
            recording.dump(dump);
        }
        List<String> calls = new ArrayList<>();
        for (RecordedEvent event : RecordingFile.readAllEvents(dump)) {
            if (event.hasField("job") && job.equals(event.getString("job"))) {
                calls.add(Stream.of(
                                "rank",
                                "operation",
                                "bytes",
                                "communicator",
                                "component",
                                "algorithm",
                                "call",
                                "peer",
                                "tag")
                        .filter(event::hasField)
                        .map(field -> event.<Object>getValue(field).toString())
                        .collect(Collectors.joining(" ")));
            }
        }
        assertThat(calls)
                .containsExactlyInAnyOrder(
                        "0 bcast 12 world tuned binomial 1",
                        "1 bcast 12 world tuned binomial 1",
                        "0 allreduce 4 world shm direct 2",
                        "1 allreduce 4 world shm direct 2",
                        "0 send 8 world 1 7",
                        "1 recv 8 world 0 7");
    }

    private static long waited(Job job, String operation) {
        return job.metrics().operations().get(operation).waitNanos();
    }

    private static List<String> used(JobMetrics metrics) {
        return metrics.operations().entrySet().stream()
                .filter(each -> each.getValue().calls() > 0)
                .map(each -> each.getKey() + " " + each.getValue().calls() + " "
                        + each.getValue().bytes())
                .toList();
    }
}
