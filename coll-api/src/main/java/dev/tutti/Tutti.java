package dev.tutti;

import com.typesafe.config.Config;
import dev.tutti.mca.Component;
import java.util.List;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** The way in: joins a job of processes, or runs one with threads as ranks. */
public final class Tutti {
    private Tutti() {}

    /** Joins the job that this process was started in, and waits for its other ranks. Alone, it is a world of one. */
    public static Job join() {
        return builder().join();
    }

    /** Returns a builder, for a job that is configured in code or has threads as ranks. */
    public static Builder builder() {
        return ServiceLoader.load(Builder.class, Tutti.class.getClassLoader())
                .findFirst()
                .orElseThrow(() -> new ConfigurationException(
                        "Tutti's runtime was not found. Depend on dev.tutti:tutti; in a shaded jar, merge the files in"
                                + " META-INF/services with ServicesResourceTransformer.",
                        null));
    }

    /** Configures jobs. One builder may start many, also at once; it is not changed by them. */
    public interface Builder {
        /** Sets a parameter, such as {@code coll_tuned_priority}, above every other source. */
        Builder set(String name, String value);

        /** Reads parameters from the {@code tutti} object of this config, in place of {@code application.conf}. */
        Builder config(Config config);

        /** Adds a component to those that are discovered. */
        Builder component(Component component);

        /** Says which job {@link #join} joins, in place of the {@code TUTTI_} environment variables. */
        Builder rendezvous(Rendezvous rendezvous);

        /** Has {@link #join} find its job through a store or an allgather. Of this and a rendezvous, the last counts. */
        Builder bootstrap(Bootstrap bootstrap);

        /**
         * Has {@link #join} wait until the job at an address {@linkplain Communicator#admit admits} it, as {@code
         * TUTTI_RANK=new} does. Of this, a rendezvous and a bootstrap, the last counts.
         */
        Builder newcomer(String address, String secret);

        /** Joins a job as one rank, and waits for its other ranks. */
        Job join();

        /**
         * Runs a job with a thread for each rank, and returns their results in rank order; those of ranks that {@link
         * Communicator#grow} has started follow. When one throws, the calls of the others throw {@link
         * RankFailedException}, and those that are still busy a second later are interrupted.
         *
         * @throws TuttiException the first failure if it is one, else a {@link RankFailedException} with it as cause
         * @throws AssertionError the first failure if it is one, so that a test fails as it would without ranks; it has a
         *     suppressed {@link RankFailedException} that names the rank
         */
        <T extends @Nullable Object> List<T> run(int ranks, RankFunction<T> program);

        /** As {@link #run}, for a program without a result. */
        default void execute(int ranks, RankAction program) {
            run(ranks, world -> {
                program.run(world);
                return true;
            });
        }
    }

    /** What each rank of a job computes. */
    @FunctionalInterface
    public interface RankFunction<T extends @Nullable Object> {
        /** Runs one rank. */
        T run(Communicator world) throws Exception;
    }

    /** What each rank of a job does. */
    @FunctionalInterface
    public interface RankAction {
        /** Runs one rank. */
        void run(Communicator world) throws Exception;
    }
}
