import com.sun.management.OperatingSystemMXBean;
import dev.tutti.Communicator;
import dev.tutti.Job;
import dev.tutti.Tutti;
import java.lang.management.ManagementFactory;

/** Prints the percentage of a core that rank 0's whole JVM uses while it waits some milliseconds in a barrier. */
final class Idle {
    void main(String[] arguments) throws InterruptedException {
        OperatingSystemMXBean system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        try (Job job = Tutti.join()) {
            Communicator world = job.world();
            world.barrier();
            long used = system.getProcessCpuTime();
            long start = System.nanoTime();
            if (world.rank() != 0) {
                Thread.sleep(Long.parseLong(arguments[0]));
            }
            world.barrier();
            if (world.rank() == 0) {
                IO.println(100.0 * (system.getProcessCpuTime() - used) / (System.nanoTime() - start));
            }
        }
    }
}
