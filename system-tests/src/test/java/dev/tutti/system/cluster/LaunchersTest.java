package dev.tutti.system.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.ConfigurationException;
import dev.tutti.Rendezvous;
import dev.tutti.runtime.bootstrap.Environment;
import dev.tutti.runtime.bootstrap.discovery.JobLocator;
import dev.tutti.runtime.bootstrap.discovery.Launchers;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LaunchersTest {
    private static final String TORCHRUN = "RANK=1 WORLD_SIZE=4 MASTER_ADDR=fd00::1 MASTER_PORT=29500 ";
    private static final String STEP = "SLURM_JOB_ID=7 SLURM_PROCID=2 SLURM_STEP_NUM_TASKS=4 SLURM_SRUN_COMM_PORT=99 ";
    private static final String SRUN = STEP + "SLURM_STEP_ID=0 ";
    private static final String MPIRUN = "OMPI_COMM_WORLD_RANK=5 OMPI_COMM_WORLD_SIZE=8 PMIX_NAMESPACE=1 ";
    private static final String TORCH_ALONE = "RANK=0 WORLD_SIZE=1 MASTER_ADDR=a MASTER_PORT=1 ";
    private static final String TASK_ZERO = SRUN + "SLURM_PROCID=0 SLURM_TASK_PID=20 ";
    private static final int NO_TERMINAL = 0;
    private static final int TERMINAL = 34_816;

    /** Stands for /proc. */
    @TempDir
    Path proc;

    static Environment environment(String assignments) {
        Map<String, String> variables = new HashMap<>();
        for (String assignment : assignments.strip().split(" ", -1)) {
            String[] parts = assignment.split("=", 2);
            variables.put(parts[0], parts[1]);
        }
        return new Environment(variables);
    }

    private Optional<JobLocator> find(String assignments) {
        return Launchers.locate(environment(assignments), proc.resolve("self"));
    }

    private int rank(String assignments) {
        return find(assignments).orElseThrow().rank();
    }

    /** Returns what a process logs, which must be a world of one. */
    private String logOfLoneProcess(String assignments) {
        PrintStream before = System.err;
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        System.setErr(new PrintStream(log, true, UTF_8));
        try {
            assertThat(find(assignments)).isEmpty();
        } finally {
            System.setErr(before);
        }
        return log.toString(UTF_8);
    }

    private void process(Object id, int parent, int group, int terminal) throws IOException {
        write(id, "stat", "1 (a) b) S %d %d 20 %d -1".formatted(parent, group, terminal));
    }

    private void write(Object process, String file, String words) throws IOException {
        Path folder = Files.createDirectories(proc.resolve(process.toString()));
        Files.writeString(folder.resolve(file), file.equals("stat") ? words : words.replace(' ', '\0'));
    }

    /** Gives this process ancestors with these variables, its parent first. */
    private void ancestors(String... environments) throws IOException {
        process("self", 100, 1, NO_TERMINAL);
        for (int i = 0; i < environments.length; i++) {
            process(100 + i, 101 + i, 1, NO_TERMINAL);
            write(100 + i, "environ", environments[i]);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "RANK=captain",
                "MASTER_ADDR=a MASTER_PORT=1 TUTTI_SECRET=s",
                "OMPI_COMM_WORLD_RANK=1 OMPI_MCA_ess=pmi",
                "SLURM_JOB_ID=7 SLURM_PROCID=0 SLURM_NTASKS=4",
                STEP + "SLURM_PROCID=0 SLURM_STEP_ID=4294967290",
                SRUN + "TUTTI_SIZE=1",
                TORCH_ALONE
            })
    void aProgramIsAloneAmongStrayVariables(String variables) {
        assertThat(logOfLoneProcess(variables)).doesNotContain("world of one");
    }

    @ParameterizedTest
    @CsvSource({
        "RANK=3 WORLD_SIZE=8, WORLD_SIZE = 8",
        "PMI_RANK=0 PMI_SIZE=2, PMI_SIZE = 2",
        "OMPI_COMM_WORLD_RANK=1 OMPI_COMM_WORLD_SIZE=2, OMPI_COMM_WORLD_SIZE = 2",
        "PMIX_RANK=1 PMIX_NAMESPACE=a, PMIX_RANK = 1",
        "SLURM_PROCID=3, SLURM_PROCID = 3"
    })
    void oneOfSeveralRanksThatCannotFindTheOthersSaysSo(String variables, String sign) {
        assertThat(logOfLoneProcess(variables)).contains("world of one, although " + sign, "TUTTI_SIZE=1");
    }

    @Test
    void aStepThatIsStartedFromAnInteractiveShellIsAJob() throws IOException {
        process(20, 10, 20, NO_TERMINAL);
        process("self", 20, 21, NO_TERMINAL);
        assertThat(rank(TASK_ZERO + "SLURM_PTY_PORT=5")).isZero();
        assertThat(rank(SRUN + "SLURM_PTY_PORT=5")).isEqualTo(2);
    }

    @Test
    void theTaskThatHasTheTerminalIsARankAndACommandTypedThereIsNot() throws IOException {
        String variables = TASK_ZERO + "SLURM_PTY_PORT=5 ";
        process(20, 10, 20, TERMINAL);
        process("self", 20, 20, TERMINAL);
        assertThat(rank(variables)).isZero();

        process("self", 20, 21, TERMINAL);
        assertThat(logOfLoneProcess(variables)).contains("SLURM_STEP_NUM_TASKS = 4");
        assertThat(find(variables + "PMI_RANK=0 PMI_SIZE=4 PMI_FD=5 PMI_JOBID=7.0"))
                .isEmpty();
        assertThat(find(variables + "SLURM_TASK_PID=999")).as("in a container").isEmpty();
    }

    @Test
    void aBatchScriptThatAStepSubmittedIsAlone() throws IOException {
        process(20, 10, 20, NO_TERMINAL);
        write(20, "cmdline", "/bin/sh /var/spool/slurmd/job00008/slurm_script ");
        assertThat(logOfLoneProcess(TASK_ZERO)).doesNotContain("world of one");
        write(10, "cmdline", "slurmstepd: [8.batch]");
        assertThat(find(TASK_ZERO)).isEmpty();

        write(10, "cmdline", "slurmstepd: [8.0]");
        assertThat(rank(TASK_ZERO)).as("a script that has srun start itself").isZero();
    }

    @Test
    void thePmiVariablesOfAnEarlierStepDoNotCount() {
        String pmi = "PMI_RANK=3 PMI_SIZE=4 PMI_FD=5 ";
        assertThat(rank(SRUN + pmi + "PMI_JOBID=7.0")).isEqualTo(3);
        assertThat(rank(SRUN + pmi + "PMI_JOBID=7.0 SLURM_STEP_ID=1")).isEqualTo(2);
        assertThat(rank(SRUN + pmi + "PMI_JOBID=7.0 SLURM_STEP_ID=1 MPI_LOCALNRANKS=4"))
                .isEqualTo(3);
    }

    @Test
    void theLauncherThatIsNearestInTheProcessTreeGivesTheRank() throws IOException {
        String both = TORCHRUN + MPIRUN + "TUTTI_SECRET=s ";
        ancestors(both, TORCHRUN);
        assertThat(rank(both)).isEqualTo(5);
        ancestors(both, MPIRUN);
        assertThat(rank(both)).isEqualTo(1);
    }

    @Test
    void anInnerLauncherMayAskForAWorldOfOne() throws IOException {
        ancestors(SRUN);
        assertThat(logOfLoneProcess(SRUN + TORCH_ALONE)).contains("SLURM_STEP_NUM_TASKS = 4");
    }

    @Test
    void variablesThatCameAlongFromAnotherHostDoNotOutrankTheLauncher() {
        assertThat(rank(TORCH_ALONE + MPIRUN + "TUTTI_SECRET=s")).isEqualTo(5);
        assertThat(rank(TORCH_ALONE + SRUN)).isEqualTo(2);
        assertThat(rank(TORCHRUN + MPIRUN)).isEqualTo(5);
        assertThat(rank("PMI_RANK=0 PMI_SIZE=1 PMI_FD=5 " + SRUN)).isEqualTo(2);
    }

    @Test
    void aPmiPortThatIsNoAddressIsNamed() {
        assertThatThrownBy(() -> find("PMI_ID=1 PMI_PORT=7000"))
                .hasMessageContaining("PMI_PORT 7000: that is not host:port");
    }

    @Test
    void withNoProcessTreeToGoByTheUsualNestingIsAssumed() {
        assertThat(rank(SRUN)).isEqualTo(2);
        assertThat(rank(SRUN + "PMI_RANK=3 PMI_SIZE=8 PMI_FD=5")).isEqualTo(3);
        assertThat(rank(SRUN + MPIRUN)).isEqualTo(5);
        assertThat(rank(SRUN + TORCHRUN + "TUTTI_SECRET=s")).isEqualTo(1);
        assertThat(find(SRUN + TORCHRUN + "TUTTI_RANK=0 TUTTI_SIZE=2 TUTTI_RENDEZVOUS=a:1 TUTTI_SECRET=s"))
                .contains(new JobLocator.KnownAddress(new Rendezvous(0, 2, "a:1", "s"), false));
    }

    @Test
    void theMastersPortIsUsedUnlessTorchrunsAgentHasIt() {
        assertThat(find(TORCHRUN + "TUTTI_SECRET=s"))
                .contains(new JobLocator.KnownAddress(new Rendezvous(1, 4, "[fd00::1]:29500", "s"), false));
        assertThat(find(TORCHRUN + "TUTTI_SECRET=s TORCHELASTIC_USE_AGENT_STORE=True"))
                .contains(new JobLocator.KnownAddress(new Rendezvous(1, 4, "[fd00::1]:63284", "s"), false));
        assertThat(find(TORCHRUN + "TUTTI_SECRET=s TORCHELASTIC_USE_AGENT_STORE=True MASTER_PORT=29501"))
                .contains(new JobLocator.KnownAddress(new Rendezvous(1, 4, "[fd00::1]:63285", "s"), false));
    }

    @ParameterizedTest
    @ValueSource(strings = {TORCHRUN, SRUN + "TUTTI_RENDEZVOUS=a:1"})
    void aGivenAddressNeedsASecret(String variables) {
        assertThatThrownBy(() -> find(variables))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("lacks TUTTI_SECRET");
    }

    @Test
    void numbersThatDoNotFitAreNamed() {
        assertThatThrownBy(() -> find(TORCHRUN + "RANK=4")).hasMessageContaining("RANK = 4 and WORLD_SIZE = 4");
        assertThatThrownBy(() -> find(TORCHRUN + "WORLD_SIZE=x")).hasMessageContaining("WORLD_SIZE = \"x\"");
    }
}
