package dev.tutti.spark;

import dev.tutti.Rendezvous;
import dev.tutti.TuttiException;
import dev.tutti.transport.Secret;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.apache.spark.BarrierTaskContext;

/** Has the first task choose a port and a new secret, and passes them to the others through Spark's driver. */
final class StageRendezvous {
    private StageRendezvous() {}

    static Rendezvous of(BarrierTaskContext task) {
        String offer = task.partitionId() == 0 ? Secret.generate() + " " + freeAddress(task) : "";
        String[] offers = task.allGather(offer);
        String[] secretAndAddress = offers[0].split(" ", 2);
        return new Rendezvous(task.partitionId(), offers.length, secretAndAddress[1], secretAndAddress[0]);
    }

    // The executor's address is one that the other executors can reach.
    private static String freeAddress(BarrierTaskContext task) {
        String executor = task.getTaskInfos()[0].address();
        String host = executor.replaceFirst(":\\d+$", "");
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getByName(host))) {
            return host + ":" + probe.getLocalPort();
        } catch (IOException e) {
            throw new TuttiException("Cannot listen at the executor's address " + host + ": " + e.getMessage(), e);
        }
    }
}
