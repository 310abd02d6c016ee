package dev.tutti.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.ConfigurationException;
import dev.tutti.Rendezvous;
import dev.tutti.runtime.bootstrap.Environment;
import dev.tutti.runtime.bootstrap.discovery.JobLocator;
import dev.tutti.runtime.bootstrap.discovery.Launchers;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LaunchersTest {
    private static final String TORCHRUN = "RANK=1 WORLD_SIZE=4 MASTER_ADDR=fd00::1 MASTER_PORT=29500 ";
    private static final String STEP = "SLURM_JOB_ID=7 SLURM_PROCID=2 SLURM_STEP_NUM_TASKS=4 SLURM_SRUN_COMM_PORT=99 ";
    private static final String SRUN = STEP + "SLURM_STEP_ID=0 ";

    static Optional<JobLocator> find(String assignments) {
        Map<String, String> variables = new HashMap<>();
        for (String assignment : assignments.strip().split(" ", -1)) {
            String[] parts = assignment.split("=", 2);
            variables.put(parts[0], parts[1]);
        }
        return Launchers.locate(new Environment(variables));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "RANK=captain",
                "RANK=3 WORLD_SIZE=8",
                "MASTER_ADDR=a MASTER_PORT=1 TUTTI_SECRET=s",
                "PMI_RANK=1 PMI_SIZE=2",
                "OMPI_COMM_WORLD_RANK=1 OMPI_MCA_ess=pmi",
                "SLURM_JOB_ID=7 SLURM_PROCID=0 SLURM_NTASKS=4",
                STEP + "SLURM_STEP_ID=4294967290",
                SRUN + "SLURM_PTY_PORT=5",
                SRUN + "TUTTI_SIZE=1",
                "RANK=0 WORLD_SIZE=1 MASTER_ADDR=a MASTER_PORT=1"
            })
    void aProgramIsAloneAmongStrayVariables(String variables) {
        assertThat(find(variables)).isEmpty();
    }

    @Test
    void theInnermostLauncherGivesTheRank() {
        assertThat(find(SRUN).orElseThrow().rank()).isEqualTo(2);
        assertThat(find(SRUN + "PMI_RANK=3 PMI_SIZE=8 PMI_FD=5").orElseThrow().rank())
                .isEqualTo(3);
        assertThat(find(SRUN + "OMPI_COMM_WORLD_RANK=5 OMPI_COMM_WORLD_SIZE=8 PMIX_NAMESPACE=1")
                        .orElseThrow()
                        .rank())
                .isEqualTo(5);
        assertThat(find(SRUN + TORCHRUN + "TUTTI_SECRET=s").orElseThrow().rank())
                .isEqualTo(1);
        assertThat(find(SRUN + TORCHRUN + "TUTTI_RANK=0 TUTTI_SIZE=2 TUTTI_RENDEZVOUS=a:1 TUTTI_SECRET=s"))
                .contains(new JobLocator.KnownAddress(new Rendezvous(0, 2, "a:1", "s"), false));
    }

    @Test
    void theMastersPortIsUsedUnlessTorchrunsAgentHasIt() {
        assertThat(find(TORCHRUN + "TUTTI_SECRET=s"))
                .contains(new JobLocator.KnownAddress(new Rendezvous(1, 4, "[fd00::1]:29500", "s"), false));
        assertThat(find(TORCHRUN + "TUTTI_SECRET=s TORCHELASTIC_USE_AGENT_STORE=True"))
                .contains(new JobLocator.KnownAddress(new Rendezvous(1, 4, "[fd00::1]:29501", "s"), false));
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
