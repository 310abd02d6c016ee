package dev.tutti.system.transport;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Job;
import dev.tutti.Tutti;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** Rank 0 sends 4 MiB of native memory 100 times, and rank 1 counts the messages that are right in every word. */
public final class LongNativeMessages {
    private static final int WORDS = (4 << 20) / Long.BYTES;
    private static final long PR_SET_NO_NEW_PRIVS = 38;
    private static final long PR_SET_PTRACER = 0x59616d61;
    private static final long PR_SET_PTRACER_ANY = -1;
    private static final long SECCOMP_SET_MODE_FILTER = 1;
    private static final long SECCOMP_FILTER_FLAG_TSYNC = 1;
    private static final long SECCOMP_RET_EPERM = 0x00050001;
    private static final long SECCOMP_RET_ALLOW = 0x7fff0000;

    /** The numbers of the system calls on x86-64, and else on ARM64. */
    private static final boolean X86 = System.getProperty("os.arch").equals("amd64");

    private static final long PRCTL = X86 ? 157 : 167;
    private static final long SECCOMP = X86 ? 317 : 277;
    private static final long PROCESS_VM_READV = X86 ? 310 : 270;

    private LongNativeMessages() {}

    public static void main(String[] arguments) throws Throwable {
        if (arguments[0].equals("forbidden")) {
            forbidReadingOtherProcesses();
        } else {
            // Where Yama runs, a process has to agree to being read by its siblings. Elsewhere this call fails.
            syscall(PRCTL, PR_SET_PTRACER, PR_SET_PTRACER_ANY, 0);
        }
        try (Job job = Tutti.join();
                Arena arena = Arena.ofShared()) {
            Communicator world = job.world();
            MemorySegment expected = arena.allocate(JAVA_LONG, WORDS);
            MemorySegment received = arena.allocate(JAVA_LONG, WORDS);
            int right = 0;
            for (long message = 1; message <= 100; message++) {
                for (int word = 0; word < WORDS; word++) {
                    expected.setAtIndex(JAVA_LONG, word, message << 32 | word);
                }
                if (world.rank() == 0) {
                    world.send(Data.of(expected), 1, 0);
                } else {
                    world.recv(Data.of(received), 0, 0);
                    right += received.mismatch(expected) == -1 ? 1 : 0;
                }
            }
            if (world.rank() == 1) {
                IO.println(right + " right");
            }
        }
    }

    /** Does to this process what a container's seccomp profile does: {@code process_vm_readv} gives EPERM. */
    private static void forbidReadingOtherProcesses() throws Throwable {
        try (Arena arena = Arena.ofConfined()) {
            // Each long is a little-endian sock_filter: operand (32), jump if false (8), if true (8), opcode (16).
            MemorySegment filter = arena.allocateFrom(
                    JAVA_LONG,
                    0x20, // Load the call's number.
                    PROCESS_VM_READV << 32 | 1 << 24 | 0x15, // Skip one unless it is this.
                    SECCOMP_RET_EPERM << 32 | 0x06,
                    SECCOMP_RET_ALLOW << 32 | 0x06);
            MemorySegment program = arena.allocateFrom(JAVA_LONG, 4, filter.address());
            if (syscall(PRCTL, PR_SET_NO_NEW_PRIVS, 1, 0) != 0
                    || syscall(SECCOMP, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, program.address()) != 0) {
                throw new IllegalStateException("The kernel refused the seccomp filter");
            }
        }
    }

    @SuppressWarnings("restricted")
    private static long syscall(long number, long first, long second, long third) throws Throwable {
        Linker linker = Linker.nativeLinker();
        MethodHandle syscall = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("syscall"),
                FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                Linker.Option.firstVariadicArg(1));
        return (long) syscall.invokeExact(number, first, second, third, 0L, 0L);
    }
}
