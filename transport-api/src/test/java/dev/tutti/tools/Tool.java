package dev.tutti.tools;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Something that tests use and a machine may lack. See {@link Needs}. */
@SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
public enum Tool {
    GCC("gcc", List.of("gcc")),
    SS("iproute2", List.of("ss")),
    SCRIPT("bsdutils", List.of("script")),
    SIMGRID("libsimgrid-dev", List.of("smpicc", "smpirun")),
    OPEN_MPI("openmpi-bin libopenmpi-dev", List.of("mpirun.openmpi", "mpicc")),
    MPICH("mpich", List.of("mpiexec.mpich")),
    MPJ_EXPRESS("libmpj-java", List.of("/usr/share/mpj/lib/mpj.jar")),
    SSH("openssh-client openssh-server", List.of("ssh", "ssh-keygen", "sshd")),
    SLURM("munge slurmctld slurmd slurm-client", List.of("munged", "slurmctld", "slurmd", "srun")),
    VERBS_HEADER("libibverbs-dev", List.of("/usr/include/infiniband/verbs.h")),
    SOFT_ROCE("qemu-system-x86", List.of("qemu-system-x86_64"), "../transport-verbs/with-soft-roce --check"),
    USER_NAMESPACES("util-linux", List.of("unshare"), "unshare -rmn true"),
    /** Only root may make these. */
    TIME_NAMESPACES("util-linux", List.of("unshare"), "unshare --time true"),
    /** Hosts as network namespaces, which only root may make. */
    CLUSTER(
            "util-linux iproute2",
            List.of("unshare", "nsenter", "ip", "ss", "tc"),
            "unshare --net --uts --pid --fork --mount-proc true");

    /** Whatever is not found through the PATH is sought below this folder, so that an empty one hides it. */
    private static final String ROOT = System.getProperty("tools.root", "");

    /** Daemons and {@code ip} are in folders that only root's PATH is sure to have. */
    public static final String PATH = System.getenv("PATH") + ":" + ROOT + "/usr/sbin:" + ROOT + "/sbin";

    private final String debianPackages;
    private final List<String> files;
    private final String trial;

    Tool(String debianPackages, List<String> files) {
        this(debianPackages, files, "true");
    }

    Tool(String debianPackages, List<String> files, String trial) {
        this.debianPackages = debianPackages;
        this.files = files;
        this.trial = trial;
    }

    /** Returns the names of its programs, and the absolute paths of its other files. */
    public List<String> files() {
        return files;
    }

    /** Returns why this machine cannot use it, if it cannot. */
    Optional<String> obstacle() {
        return files.stream()
                .filter(file -> !exists(file))
                .findFirst()
                .map(file -> "there is no " + file + " (on Debian: apt install " + debianPackages + ")")
                .or(this::failureOfTrial);
    }

    private static boolean exists(String file) {
        return file.startsWith("/")
                ? Files.exists(Path.of(ROOT + file))
                : Stream.of(PATH.split(":", -1)).anyMatch(folder -> Files.isExecutable(Path.of(folder, file)));
    }

    private Optional<String> failureOfTrial() {
        try {
            Process process = new ProcessBuilder(trial.split(" ", -1))
                    .redirectOutput(Redirect.DISCARD)
                    .start();
            String errors = new String(process.getErrorStream().readAllBytes(), StandardCharsets.UTF_8);
            return process.onExit().join().exitValue() == 0
                    ? Optional.empty()
                    : Optional.of("\"" + trial + "\" fails: " + errors.strip());
        } catch (IOException e) {
            return Optional.of(e.getMessage());
        }
    }
}
