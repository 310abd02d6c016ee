package dev.tutti.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.system.Checkout;
import dev.tutti.system.Result;
import dev.tutti.system.Running;
import dev.tutti.system.launcher.Checkpointing;
import dev.tutti.tools.Needs;
import dev.tutti.tools.Tool;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A real Slurm of a login node and two compute nodes. There is no sshd. */
@Needs({Tool.CLUSTER, Tool.SLURM})
@Tag("slow")
class SlurmIT {
    private static Cluster cluster;
    private static Host login;

    @BeforeAll
    static void boot() {
        cluster = Cluster.of("login", "node1", "node2");
        login = cluster.host("login");
        login.shell("mkdir slurm; (umask 077; head -c 64 /dev/urandom >munge.key)");
        cluster.write("slurm/gres.conf", "Name=gpu Type=toy File=/dev/zero\nName=gpu Type=toy File=/dev/full\n");
        cluster.write("slurm/slurm.conf", """
                ClusterName=test
                SlurmctldHost=login
                SlurmUser=root
                StateSaveLocation=/run/state
                SlurmdSpoolDir=/var/spool/tasks
                ProctrackType=proctrack/linuxproc
                TaskPlugin=task/affinity
                SelectType=select/cons_tres
                SelectTypeParameters=CR_CPU
                SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,bf_interval=1
                SlurmdParameters=config_overrides
                MessageTimeout=60
                MailProg=/bin/true
                GresTypes=gpu
                NodeName=node[1-2] CPUs=8 Gres=gpu:toy:2
                PartitionName=all Nodes=ALL Default=YES
                """);
        for (Host host : cluster.hosts()) {
            host.shell("""
                    mount --bind slurm /etc/slurm
                    for own in /run /var/spool; do mount -t tmpfs -o mode=755 tmpfs $own; done
                    mkdir /run/munge /run/state /var/spool/tasks
                    munged --force --key-file="$PWD/munge.key" --log-file=/run/munge/log --seed-file=/run/munge/seed
                    %s -D >"$(uname -n).log" 2>&1 &
                    """.formatted(host.name().equals("login") ? "slurmctld" : "slurmd"));
            if (host.name().equals("login")) {
                host.shell(
                        "until ss -Hltn | grep -q ':6817 '; do kill -0 $(cat /run/slurmctld.pid || echo $$); sleep 0.05; done");
            }
        }
        login.shell("until [ \"$(sinfo -h -o '%D %t')\" = '2 idle' ]; do sleep 0.1; done");
    }

    @AfterAll
    static void shutDown() {
        if (cluster != null) {
            cluster.close();
        }
    }

    @Test
    void srunStartsJava() throws IOException {
        Checks.ranOn(Checks.recipe(cluster, login, "SlurmIT.srunStartsJava").run(), "node1", "node1", "node2", "node2");
        assertThat(cluster.folder().resolve(".tutti/jobs")).isEmptyDirectory();
    }

    @Test
    void theComponentsOfAHeterogeneousStepAreOneJob() {
        List<Object> java = Host.javaWords(Report.class);
        Checks.ranOn(
                login.command("srun", "-w", "node1", java, ":", "-w", "node2", java)
                        .run(),
                "node1",
                "node2");
    }

    @Test
    @Needs(Tool.SCRIPT)
    void inAnInteractiveShellJavaIsAloneAndSrunStartsAJob() {
        String java = Host.javaWords(Report.class).stream()
                .map(word -> "'" + word + "'")
                .collect(Collectors.joining(" "));
        cluster.write("typed", java + " >alone\nsrun --overlap " + java + " >together </dev/null\nexit\n");
        // With -m, a shell controls jobs as an interactive one does. The other task has no terminal, and ends at once.
        String shell = "srun -N2 --pty sh -c '[ ! -t 0 ] || exec bash -m typed'";
        try (Running session =
                login.command("script", "-qec", shell, "/dev/null").start()) {
            session.await().succeeded();
        }
        assertThat(login.shell("cat alone").lines()).containsExactlyElementsOf(Checks.reports("node1"));
        assertThat(login.shell("cat together").lines())
                .containsExactlyInAnyOrderElementsOf(Checks.reports("node1", "node2"));
    }

    @Test
    void withPmiSrunNeedsNoSharedFolder() {
        Result result = login.command("srun", "--mpi=pmi2", "-N2", Host.javaWords(Report.class))
                .env("HOME", "/proc/nowhere")
                .run();
        Checks.ranOn(result, "node1", "node2");
    }

    @Test
    void tuttiRunFillsItsAllocation() throws IOException {
        Checks.ranOn(
                Checks.recipe(cluster, login, "SlurmIT.tuttiRunFillsItsAllocation")
                        .run(),
                "node1",
                "node1",
                "node2",
                "node2");
    }

    @Test
    void aJobGrowsOntoTheNodeThatItHasLeftFree() throws InterruptedException {
        // A source file, so that its classes must reach a node long after the start.
        Path source = cluster.write(
                "Grow.java",
                "void main() throws Exception { " + Scenario.class.getName() + ".main(new String[] {\"grow\"}); }");
        Result result = login.command(
                        List.of("salloc", "-N2", Checkout.distribution().resolve("bin/tutti")),
                        List.of("run", "-n", 1, "-cp", Checks.CLASSES, source))
                .cached()
                .run();
        assertThat(result.succeeded().lines()).containsExactlyInAnyOrder("rank 0 is on node1", "rank 1 is on node2");
        Checks.awaitClean(cluster.host("node2"));
    }

    @Test
    void twoBoundProgramsShareAnAllocation() {
        String main = Report.class.getName();
        Checks.ranOn(
                login.command(
                                List.of("salloc", "--nodes=2", "--ntasks-per-node=2"),
                                List.of(Checkout.distribution().resolve("bin/tutti"), "run", "-cp", Checks.CLASSES),
                                List.of("--bind-to", "socket", "-n", 1, main, ":", "-n", 2, main))
                        .cached()
                        .run(),
                "node1",
                "node1",
                "node2");
    }

    @Test
    void inABatchScriptJavaIsAloneAndTuttiRunIsNot() {
        cluster.write("script", """
                #!/bin/sh -e
                tutti=$1 classes=$2
                shift 2
                "$@"
                "$tutti" run -cp "$classes" %s
                touch done
                """.formatted(Report.class.getName()));
        // One node cannot give a step all three GPUs. sbatch --wait would poll only every few seconds.
        login.command(
                        List.of("sbatch", "-N2", "-n3", "-c2", "--gpus=3"),
                        List.of("-o", "batch.out", "-e", "batch.err", "script"),
                        List.of(Checkout.distribution().resolve("bin/tutti"), Checks.CLASSES),
                        Host.javaWords(Report.class))
                .cached()
                .run()
                .succeeded();
        List<String> lines = login.shell(
                        "until [ -e done ] || [ -z \"$(squeue -h)\" ]; do sleep 0.2; done; cat batch.out batch.err")
                .lines()
                .toList();
        assertThat(lines).first().isEqualTo(Report.line(0, 1, "node1", 1));
        assertThat(lines.subList(1, lines.size()))
                .containsExactlyInAnyOrderElementsOf(Checks.reports("node1", "node1", "node2"));
    }

    @Test
    void scancelLetsTheHooksOnAllNodesSave() {
        cluster.write("saving", "#!/bin/sh\nexec \"$@\"\n");
        String job = login.command(
                        List.of("sbatch", "--parsable", "-N2", "-o", "saving.out", "saving"),
                        List.of(Checkout.distribution().resolve("bin/tutti"), "run", "-cp", Checks.CLASSES),
                        Checkpointing.class.getName())
                .cached()
                .run()
                .succeeded()
                .out()
                .strip();
        String out = login.shell("""
                until [ "$(grep -sc ready saving.out)" = 2 ]; do sleep 0.1; done
                scancel --batch --signal=USR1 %1$s
                until grep -q SIGUSR1 saving.out; do sleep 0.1; done
                scancel %1$s
                while [ -n "$(squeue -h -j %1$s)" ]; do sleep 0.1; done
                cat saving.out
                """.formatted(job));
        assertThat(out).contains("saved 0", "saved 1");
        assertThat(cluster.folder().resolve("checkpoint")).hasContent("part0part1");
    }

    @Test
    void aKilledLauncherLeavesNothingOnTheNodes() throws InterruptedException {
        // The shell keeps the allocation, so that it is not Slurm that cleans up.
        try (Running job = login.command(
                        List.of("salloc", "-N2", "sh", "-c", "\"$@\" </dev/null; cat", "sh"),
                        List.of(Checkout.distribution().resolve("bin/tutti"), "run", "-cp", Checks.CLASSES),
                        List.of(Scenario.class.getName(), "stay"))
                .cached()
                .start()) {
            job.awaitOutput(out -> out.lines().count() == 2);
            login.processes().stream()
                    .filter(process -> process.info().command().orElse("").endsWith("/java"))
                    .forEach(ProcessHandle::destroyForcibly);
            Checks.awaitClean(cluster.host("node1"));
            Checks.awaitClean(cluster.host("node2"));
            job.type("");
            job.await().succeeded();
        }
    }
}
