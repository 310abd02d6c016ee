package dev.tutti.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.Bootstrap;
import dev.tutti.transport.Secret;
import java.util.stream.Stream;
import org.apache.spark.BarrierTaskContext;

/** Joins the tasks of a barrier stage through Spark's allGather, which first carries a new secret to all of them. */
final class StageBootstrap {
    private StageBootstrap() {}

    static Bootstrap of(BarrierTaskContext task) {
        String[] secrets = task.allGather(task.partitionId() == 0 ? Secret.generate() : "");
        return Bootstrap.of(
                task.partitionId(),
                secrets.length,
                secrets[0],
                mine -> Stream.of(task.allGather(new String(mine, UTF_8)))
                        .map(text -> text.getBytes(UTF_8))
                        .toList());
    }
}
