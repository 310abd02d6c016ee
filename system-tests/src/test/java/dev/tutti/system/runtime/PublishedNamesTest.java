package dev.tutti.system.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.BadArgumentException;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.RankFailedException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class PublishedNamesTest {
    @Test
    void oneRankGetsANameAndOnlyThatRankWithdrawsIt() {
        Jobs.standard().run(3, world -> {
            Job job = world.job();
            assertThat(job.lookupName("größe")).isEmpty();
            world.barrier();
            boolean won = true;
            try {
                job.publishName("größe", "port " + world.rank());
            } catch (BadArgumentException e) {
                won = false;
                assertThat(e).hasMessageContaining("another rank");
                assertThatThrownBy(() -> job.unpublishName("größe")).hasMessageContaining("not a name that this rank");
            }
            assertThat(world.allreduce(won ? 1 : 0, Op.SUM)).isEqualTo(1);
            int winner = world.allreduce(won ? world.rank() : 0, Op.SUM);
            assertThat(job.lookupName("größe")).contains("port " + winner);
            world.barrier();
            if (won) {
                assertThatThrownBy(() -> job.publishName("größe", "other")).hasMessageContaining("this rank");
                job.unpublishName("größe");
            }
            world.barrier();
            assertThat(job.lookupName("größe")).isEmpty();
            assertThatThrownBy(() -> job.publishName("", "port")).isInstanceOf(BadArgumentException.class);
            assertThatThrownBy(() -> job.publishName("long", "p".repeat(4097)))
                    .isInstanceOf(BadArgumentException.class);
            return null;
        });
    }

    @Test
    void aNewcomerSharesTheNamesAndItsOwnGoWithIt() {
        Jobs.standard().run(1, world -> {
            Job job = world.job();
            if (job.isNewcomer()) {
                job.publishName("new", job.lookupName("old").orElseThrow() + " and 2");
                world.send(Data.empty(), 0, 0);
                world.recv(Data.empty(), 0, 0);
            } else {
                job.publishName("old", "1");
                Communicator both = world.grow(1);
                both.recv(Data.empty(), 1, 0);
                assertThat(job.lookupName("new")).contains("1 and 2");
                both.send(Data.empty(), 1, 0);
                assertThatThrownBy(() -> both.recv(Data.empty(), 1, 0)).isInstanceOf(RankFailedException.class);
                assertThat(job.lookupName("new")).isEmpty();
            }
            return null;
        });
    }

    /** A rank 0 that aborts takes its coordinator with it. */
    @Test
    void namesOutliveTheCoordinatorButNotTheirPublisher() throws Exception {
        Jobs.separately(3, _ -> Jobs.standard(), job -> {
            Communicator world = job.world();
            job.publishName("rank " + world.rank(), "port " + world.rank());
            if (world.rank() == 0) {
                world.recv(Data.empty(), 1, 0);
                world.recv(Data.empty(), 2, 0);
                job.abort("it has had enough");
                assertThatThrownBy(() -> job.lookupName("rank 1")).hasMessageContaining("out of its job");
                return;
            }
            world.send(Data.empty(), 0, 0);
            assertThatThrownBy(() -> world.recv(Data.empty(), 0, 0)).isInstanceOf(RankFailedException.class);
            try (Communicator rest = world.shrink()) {
                assertThat(job.lookupName("rank 0")).isEmpty();
                assertThat(job.lookupName("rank 1")).contains("port 1");
                assertThat(job.lookupName("rank 2")).contains("port 2");
                rest.barrier();
            }
        });
    }
}
