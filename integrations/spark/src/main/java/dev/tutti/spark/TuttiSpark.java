package dev.tutti.spark;

import dev.tutti.Communicator;
import dev.tutti.Job;
import dev.tutti.Tutti;
import dev.tutti.TuttiException;
import java.io.Serializable;
import java.util.Iterator;
import org.apache.spark.BarrierTaskContext;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.util.TaskCompletionListener;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;

/** Gives each task of a barrier stage a communicator, in which its rank is its partition's number. */
public final class TuttiSpark {
    private TuttiSpark() {}

    /** What each task of the stage computes from its partition. */
    @FunctionalInterface
    public interface PartitionFunction<T, R> extends Serializable {
        /** Runs one rank. The communicator stays open while Spark reads the result. */
        Iterator<R> call(Communicator world, Iterator<T> rows) throws Exception;
    }

    /**
     * Returns the results of a barrier stage with a rank for each partition, in the same partitions and order. The
     * cluster needs a slot for each. The results go through a shuffle, since Spark retries no other barrier stage.
     */
    public static <T, R> JavaRDD<R> mapPartitions(JavaRDD<T> rdd, PartitionFunction<T, R> function) {
        ClassTag<R> anyObject = ClassTag.apply(Object.class);
        return IdentityShuffle.inPlace(JavaRDD.fromRDD(
                rdd.rdd().barrier().mapPartitions(new RankTask<>(function), false, anyObject), anyObject));
    }

    /** As {@link #join(Tutti.Builder)}, with the default builder. */
    public static Job join() {
        return join(Tutti.builder());
    }

    /**
     * Joins the job of the running barrier stage; every task calls this. Each attempt at the stage is a job of its own.
     * The job is closed when the task ends, and its waits end when Spark kills the task.
     */
    public static Job join(Tutti.Builder builder) {
        if (!(TaskContext.get() instanceof BarrierTaskContext task)) {
            throw new TuttiException("This is not a task of a barrier stage. Use TuttiSpark.mapPartitions, or call this"
                    + " within rdd.barrier().mapPartitions.");
        }
        TaskInterrupter interrupter = new TaskInterrupter(task);
        task.addTaskCompletionListener((TaskCompletionListener) _ -> interrupter.stop());
        Job job = builder.bootstrap(StageBootstrap.of(task)).join();
        task.addTaskCompletionListener((TaskCompletionListener) _ -> job.close());
        return job;
    }

    private record RankTask<T, R>(PartitionFunction<T, R> function)
            implements scala.Function1<scala.collection.Iterator<T>, scala.collection.Iterator<R>>, Serializable {
        @Override
        public scala.collection.Iterator<R> apply(scala.collection.Iterator<T> rows) {
            Communicator world = join().world();
            try {
                return CollectionConverters.asScala(function.call(world, CollectionConverters.asJava(rows)));
            } catch (RuntimeException e) {
                throw e;
            } catch (Exception e) {
                throw new TuttiException("Rank " + world.rank() + " failed: " + e, e);
            }
        }
    }
}
