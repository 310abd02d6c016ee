package dev.tutti.system.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Collective.Kind;
import dev.tutti.base.stack.ScheduleCost;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import dev.tutti.coll.Step;
import dev.tutti.coll.hierarchical.algorithm.AggregatedAlltoall;
import dev.tutti.coll.hierarchical.algorithm.HostChain;
import dev.tutti.coll.hierarchical.algorithm.HostGroups;
import dev.tutti.coll.hierarchical.algorithm.HostRing;
import dev.tutti.coll.hierarchical.algorithm.LeaderAllgather;
import dev.tutti.coll.hierarchical.algorithm.LeaderReduceScatter;
import dev.tutti.coll.hierarchical.algorithm.TreeGatherScatter;
import dev.tutti.testkit.check.Checker;
import dev.tutti.testkit.check.SampleCalls;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks hierarchical's schedules without a job. A placement has a letter for each rank's host. */
class HierarchicalAlgorithmsTest {
    private static HostGroups groups(String placement) {
        return HostGroups.of(placement.length(), placement::charAt);
    }

    private static List<Algorithm> pipelines(HostGroups groups, long segment) {
        return List.of(
                new HostChain(Kind.BCAST, groups, segment),
                new HostChain(Kind.REDUCE, groups, segment),
                new HostRing(Kind.ALLGATHER, groups, segment),
                new HostRing(Kind.ALLREDUCE, groups, segment),
                new HostRing(Kind.REDUCE_SCATTER, groups, segment),
                new HostRing(Kind.REDUCE_SCATTER_BLOCK, groups, segment));
    }

    @ParameterizedTest
    @ValueSource(strings = {"aab", "abb", "abab", "aaabbc", "abcabca", "abbbbbbbbbbc", "abcdefghijja", "aabbacdcddda"})
    void everyScheduleIsRightOnUnevenAndInterleavedHosts(String placement) {
        HostGroups groups = groups(placement);
        List<Algorithm> algorithms = new ArrayList<>(pipelines(groups, 5L * groups.size()));
        algorithms.addAll(List.of(
                new HostRing(Kind.ALLGATHER, groups, groups.size()),
                new HostChain(Kind.BCAST, groups, groups.size()),
                new TreeGatherScatter(Kind.GATHER, groups),
                new TreeGatherScatter(Kind.SCATTER, groups),
                new AggregatedAlltoall(groups),
                new LeaderAllgather(groups),
                new LeaderReduceScatter(Kind.REDUCE_SCATTER, groups),
                new LeaderReduceScatter(Kind.REDUCE_SCATTER_BLOCK, groups)));
        for (Algorithm algorithm : algorithms) {
            assertThat(Checker.check(algorithm, groups.size(), SampleCalls.CYCLE))
                    .isGreaterThanOrEqualTo(SampleCalls.CYCLE / 2);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"aaaabbbb", "abbbbc", "abcabcab"})
    void aPipelinesScratchDoesNotGrowWithTheMessage(String placement) {
        HostGroups groups = groups(placement);
        for (Algorithm algorithm : pipelines(groups, 1024)) {
            ScheduleCost cost = ScheduleCost.of(algorithm, Shape.of(algorithm.kind(), groups.size(), 300 * 1024));
            assertThat(cost.scratchBytes())
                    .as("%s", algorithm)
                    .isLessThanOrEqualTo(3L * (groups.mostOnAHost() + 1) * 1024);
        }
    }

    @Test
    void aPipelineSendsNoMoreOverTheNetworkThanItMust() {
        HostGroups groups = groups("abcabcab");
        long block = 6 * 1024;
        // Two hosts lack the buffer or owe a sum, twice in an allreduce. Two lack each of the 8 blocks, or owe its sum.
        Map<Kind, Integer> blocks = Map.of(Kind.BCAST, 2, Kind.REDUCE, 2, Kind.ALLREDUCE, 4);
        for (Algorithm algorithm : pipelines(groups, 1024)) {
            long crossing = 0;
            for (int rank = 0; rank < groups.size(); rank++) {
                Shape shape = Shape.of(algorithm.kind(), groups.size(), block)
                        .withRoot(4)
                        .withRank(rank);
                for (Step step : Schedule.of(algorithm, shape).unrolled()) {
                    for (Step.Send send : step instanceof Step.Round round ? round.sends() : List.<Step.Send>of()) {
                        crossing += groups.hostOf(send.peer()) == groups.hostOf(rank)
                                ? 0
                                : send.source().length();
                    }
                }
            }
            assertThat(crossing).as("%s", algorithm).isEqualTo(block * blocks.getOrDefault(algorithm.kind(), 16));
        }
    }
}
