import dev.tutti.Collective;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.Tutti;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * Prints the bytes that Tutti holds for one rank once every rank has talked to every other: its share of the job's
 * shared memory, then the most native memory and the most heap of any rank. It needs -XX:NativeMemoryTracking=summary.
 */
final class Footprint {
    void main() throws IOException, JMException {
        long sharedBefore = sharedBytes();
        long nativeBefore = nativeBytes();
        long heapBefore = liveHeapBytes();
        try (Job job = Tutti.join()) {
            Communicator world = job.world();
            communicate(world);
            long[] own = {nativeBytes() - nativeBefore, liveHeapBytes() - heapBefore};
            world.allreduce(Data.of(own), Op.MAX);
            if (world.rank() == 0) {
                long shared = (sharedBytes() - sharedBefore) / world.size();
                IO.println(shared + " " + own[0] + " " + own[1]);
            }
            world.barrier();
        }
    }

    void communicate(Communicator world) {
        for (int count : new int[] {1, 8192}) {
            Data send = Data.of(new double[count * world.size()]);
            Data receive = Data.of(new double[count * world.size()]);
            world.alltoall(send, receive);
            world.allreduce(send, receive, Op.SUM);
            // On one host only the non-blocking form goes by messages.
            world.start(Collective.alltoall(send, receive)).await();
        }
    }

    /** The files have holes, so their mappings would count too much. No ring has pages before rank 0 has joined. */
    long sharedBytes() throws IOException {
        FileStore store = Files.getFileStore(Path.of("/dev/shm"));
        return store.getTotalSpace() - store.getUnallocatedSpace();
    }

    /** Arenas and direct buffers are what the JVM's tracking calls "Other". */
    long nativeBytes() throws JMException {
        Object summary = ManagementFactory.getPlatformMBeanServer()
                .invoke(
                        new ObjectName("com.sun.management:type=DiagnosticCommand"),
                        "vmNativeMemory",
                        new Object[] {new String[] {"summary", "scale=1"}},
                        new String[] {String[].class.getName()});
        if (!summary.toString().contains("Total:")) {
            throw new IllegalStateException(summary.toString());
        }
        Matcher other = Pattern.compile("Other \\(reserved=(\\d+)").matcher(summary.toString());
        return other.find() ? Long.parseLong(other.group(1)) : 0;
    }

    long liveHeapBytes() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
