package dev.tutti.system.cluster;

import dev.tutti.Communicator;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.Port;
import dev.tutti.Tutti;

/** Opens a port and prints its name, or connects to the one that is named. Then it prints the other side's number. */
public final class Connector {
    private Connector() {}

    public static void main(String[] arguments) {
        try (Job job = Tutti.join()) {
            Communicator world = job.world();
            if (arguments.length > 0) {
                System.out.println(world.connect(arguments[0], 0).allreduce(2, Op.SUM));
            } else {
                Port port = job.openPort();
                System.out.println(port.name());
                System.out.println(world.accept(port, 0).allreduce(1, Op.SUM));
            }
        }
    }
}
