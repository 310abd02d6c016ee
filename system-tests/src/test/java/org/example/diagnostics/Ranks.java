package org.example.diagnostics;

import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Intercommunicator;
import dev.tutti.Job;
import dev.tutti.Rendezvous;
import dev.tutti.Tutti;
import dev.tutti.testing.Ports;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Runs jobs in which every rank's failure is seen. These tests stand outside dev.tutti, whose frames check skips. */
final class Ranks {
    interface Program {
        void run(Communicator world) throws Exception;
    }

    private Ranks() {}

    static Tutti.Builder checked() {
        return Tutti.builder().set("coll_check_enable", "true").set("job_timeout", "60s");
    }

    /** Returns what each rank threw, or "" if it returned. */
    static List<String> failures(Tutti.Builder builder, int size, Program program) {
        return builder.run(size, world -> {
            Throwable thrown = catchThrowable(() -> program.run(world));
            return thrown == null ? "" : String.valueOf(thrown.getMessage());
        });
    }

    /** As {@link #failures}, for ranks that meet as processes do, each with its own builder. */
    static List<String> separately(int size, IntFunction<Tutti.Builder> builders, Program program) throws IOException {
        String address = Ports.freeAddress();
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            List<CompletableFuture<String>> ranks = IntStream.range(0, size)
                    .mapToObj(rank -> builders.apply(rank).rendezvous(new Rendezvous(rank, size, address, "secret")))
                    .map(builder -> CompletableFuture.supplyAsync(() -> failure(builder, program), threads))
                    .toList();
            return ranks.stream().map(CompletableFuture::join).toList();
        }
    }

    /** Returns the caller's place, as check names it. */
    static String here() {
        StackTraceElement caller = new Throwable().getStackTrace()[1];
        return caller.getFileName() + ":" + caller.getLineNumber();
    }

    static Data ints(int count) {
        return Data.of(new int[count]);
    }

    static Data floats(int count) {
        return Data.of(new float[count]);
    }

    /** Joins the even ranks to the odd ones. */
    static Intercommunicator evenAndOdd(Communicator world) {
        return world.split(world.rank() % 2, 0).intercommunicator(0, world, 1 - world.rank() % 2, 0);
    }

    private static String failure(Tutti.Builder builder, Program program) {
        Throwable thrown = catchThrowable(() -> {
            try (Job job = builder.join()) {
                program.run(job.world());
            }
        });
        return thrown == null ? "" : String.valueOf(thrown.getMessage());
    }
}
