package dev.tutti.runtime.membership;

import static java.util.EnumSet.complementOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.runtime.membership.RandomFaults.Fault;
import dev.tutti.runtime.membership.SimulatedGrowth.Stage;
import dev.tutti.runtime.membership.SimulatedJob.Rank;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs the real state machines through seeded schedules of faults. A failure names its seed and its faults. The system
 * properties {@code simulation.schedules} and {@code simulation.seed} give each test more schedules, or another start.
 */
@Timeout(600)
class MembershipSimulationTest {
    private static final int SCHEDULES = Integer.getInteger("simulation.schedules", 1_500);
    private static final long FIRST_SEED = Long.getLong("simulation.seed", 0);
    private static final long LIMIT = 5_000;
    private static final int ROUNDS = 6;

    private enum Setting {
        LAUNCHER,
        NO_LAUNCHER,
        /** No launcher and more ranks, and the messages of agreements also bring faults on. */
        AMID_AGREEMENTS
    }

    private record Run(SimulatedJob job, SimulatedAgreements agreements, RandomFaults faults) {}

    @Test
    void survivorsOfAnyFaultsAreOnePartWithOneVerdictAndAgree() {
        simulate(Setting.NO_LAUNCHER, List.of(Fault.values()), _ -> {});
    }

    @Test
    void survivorsOfPartitionsAndPausesAreOnePartWithOneVerdictAndAgree() {
        simulate(Setting.NO_LAUNCHER, List.of(Fault.PARTITION, Fault.CUT_LINK, Fault.LONG_PAUSE, Fault.HEAL), _ -> {});
    }

    @Test
    void faultsInTheMiddleOfAgreementsLeaveOneResult() {
        simulate(Setting.AMID_AGREEMENTS, List.of(Fault.values()), _ -> {});
    }

    @Test
    void killsAndShortPausesCostNoOtherRank() {
        simulate(Setting.NO_LAUNCHER, List.of(Fault.KILL, Fault.LEAVE, Fault.SHORT_PAUSE), run -> {
            List<Integer> spared = IntStream.range(0, run.job().ranks.size())
                    .filter(rank -> !run.faults().removed.contains(rank))
                    .boxed()
                    .toList();
            assertThat(numbers(run.job().survivors())).isEqualTo(spared);
        });
    }

    @Test
    void underALauncherSurvivorsAlsoAgreeOnHowEachRankWent() {
        simulate(Setting.LAUNCHER, List.of(Fault.values()), run -> {
            for (Rank rank : run.job().survivors()) {
                assertThat(rank.verdicts).isEqualTo(run.job().survivors().getFirst().verdicts);
            }
        });
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void faultsDuringAJoinLeaveAllSurvivorsInTheNewDomainOrAllInTheOld(boolean launched) {
        int kept = 0;
        for (long seed = FIRST_SEED; seed < FIRST_SEED + SCHEDULES; seed++) {
            kept += checkJoin(seed, launched) ? 1 : 0;
        }
        assertThat(kept).isBetween(SCHEDULES / 5, SCHEDULES * 4 / 5);
    }

    /** Rare schedules, in which the only rank that knew of both sides of a split dies during a failover. */
    @ParameterizedTest
    @ValueSource(longs = {15_574, 122_918})
    void aDeathDuringAFailoverDoesNotHideASplit(long seed) {
        var _ = check(seed, Setting.NO_LAUNCHER, List.of(Fault.values()), _ -> {});
    }

    private static void simulate(Setting setting, List<Fault> choices, Consumer<Run> furtherChecks) {
        int withLossesAndSurvivors = 0;
        for (long seed = FIRST_SEED; seed < FIRST_SEED + SCHEDULES; seed++) {
            SimulatedJob job = check(seed, setting, choices, furtherChecks);
            int survivors = job.survivors().size();
            withLossesAndSurvivors += survivors > 0 && survivors < job.ranks.size() ? 1 : 0;
        }
        // The checks would be empty if the faults did nothing, or left nobody.
        assertThat(withLossesAndSurvivors).isGreaterThanOrEqualTo(SCHEDULES / 3);
    }

    private static SimulatedJob check(long seed, Setting setting, List<Fault> choices, Consumer<Run> furtherChecks) {
        // Random's first numbers are alike for neighbouring seeds.
        Random random = new Random(new SplittableRandom(seed).nextLong());
        int size = 2 + random.nextInt(setting == Setting.AMID_AGREEMENTS ? 10 : 6);
        SimulatedJob job = new SimulatedJob(size, setting == Setting.LAUNCHER, LIMIT, 1 + random.nextInt(30), random);
        Run run = new Run(
                job,
                new SimulatedAgreements(job, new Random(random.nextLong())),
                new RandomFaults(job, random, choices));
        if (setting == Setting.AMID_AGREEMENTS) {
            run.agreements().onSend = run.faults()::messageSent;
        }
        run.agreements().run(ROUNDS, true, LIMIT / 2);
        try {
            run.faults().run(1 + random.nextInt(5));
            settle(run);
            assertNoTwoPartsWentOn(run);
            assertOneVerdict(job);
            assertAgreement(run);
            furtherChecks.accept(run);
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError("Seed " + seed + ", " + job.ranks.size() + " ranks, " + run.faults(), e);
        }
        return job;
    }

    /** Returns whether the new domain was kept. The program goes on with an agreement in the domain that it is left in. */
    private static boolean checkJoin(long seed, boolean launched) {
        Random random = new Random(new SplittableRandom(seed).nextLong());
        SimulatedJob old = new SimulatedJob(1 + random.nextInt(5), launched, LIMIT, 1 + random.nextInt(30), random);
        SimulatedGrowth growth = new SimulatedGrowth(old, 1 + random.nextInt(3), random);
        List<Rank> ranks = growth.grown.ranks;
        RandomFaults faults =
                new RandomFaults(growth.grown, random, List.copyOf(complementOf(EnumSet.of(Fault.LEAVE))));
        growth.onSend = faults::messageSent;
        growth.inGrown.onSend = faults::messageSent;
        growth.onEnd = rank -> {
            if (growth.stage(rank) == Stage.KEPT) {
                growth.inGrown.run(rank, 1, true, LIMIT / 2);
            } else if (rank.number < old.ranks.size()) {
                growth.inOld.run(old.ranks.get(rank.number), 1, true, LIMIT / 2);
            }
        };
        try {
            int messagesOfAJoin = old.ranks.size() * old.ranks.size() + 9 * ranks.size();
            faults.run(1 + random.nextInt(3), 1 + random.nextInt(messagesOfAJoin * 5 / 4));
            old.clock.run(6 * LIMIT);
            boolean kept = ranks.stream().anyMatch(rank -> growth.stage(rank) == Stage.KEPT);
            for (Rank rank : ranks) {
                if (!rank.node.isDead()) {
                    assertJoinEnded(growth, rank, kept);
                }
            }
            assertOneVerdict(old);
            if (kept) {
                assertOneVerdict(growth.grown);
            }
            return kept;
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError(
                    "Seed " + seed + ", " + old.ranks.size() + " of " + ranks.size() + " ranks are old, " + faults, e);
        }
    }

    private static void assertJoinEnded(SimulatedGrowth growth, Rank rank, boolean keptByAny) {
        Stage stage = growth.stage(rank);
        assertThat(stage).as("%s", rank).isIn(Stage.KEPT, Stage.DROPPED);
        if (stage == Stage.KEPT && rank.isInJob()) {
            assertThat(growth.inGrown.decisions(rank))
                    .as("%s has gone on", rank)
                    .hasSize(2);
        } else if (stage == Stage.DROPPED && rank.number < growth.old.ranks.size()) {
            Rank inOld = growth.old.ranks.get(rank.number);
            List<Tally> decisions = growth.inOld.decisions(inOld);
            if (!keptByAny) {
                assertThat(inOld.isInJob() && decisions.isEmpty())
                        .as("%s hangs in the old domain", rank)
                        .isFalse();
            } else {
                assertThat(inOld.isInJob() || !decisions.isEmpty())
                        .as("%s has gone back to the old domain alone", rank)
                        .isFalse();
            }
        }
    }

    /** Runs for as long as the last fault can have effects, and then until the agreements must have ended. */
    private static void settle(Run run) {
        run.job().clock.run(3 * LIMIT);
        for (int round = 0; round < ROUNDS && !haveFinished(run); round++) {
            run.job().clock.run(LIMIT);
        }
    }

    private static boolean haveFinished(Run run) {
        return run.job().survivors().stream()
                .allMatch(rank -> run.agreements().decisions(rank).size() == ROUNDS);
    }

    /** No two ranks, survivors or not, have each finished an agreement without the other. */
    private static void assertNoTwoPartsWentOn(Run run) {
        for (Rank one : run.job().ranks) {
            for (Rank other : run.job().ranks) {
                if (one != other && wentOnWithout(run, one, other) && wentOnWithout(run, other, one)) {
                    throw new AssertionError(one + " and " + other + " have each gone on without the other");
                }
            }
        }
    }

    private static boolean wentOnWithout(Run run, Rank rank, Rank other) {
        List<Tally> decisions = run.agreements().decisions(rank);
        return !decisions.isEmpty() && !decisions.getLast().counts(other.number);
    }

    /** Each survivor holds exactly those ranks gone that are no survivors. */
    private static void assertOneVerdict(SimulatedJob job) {
        List<Integer> gone =
                numbers(job.ranks.stream().filter(rank -> !rank.isInJob()).toList());
        for (Rank rank : job.survivors()) {
            assertThat(List.copyOf(rank.verdicts.keySet()))
                    .as("gone for %s", rank)
                    .isEqualTo(gone);
        }
    }

    /** Termination, validity, and agreement also with the ranks that went after they had decided. */
    private static void assertAgreement(Run run) {
        List<Rank> survivors = run.job().survivors();
        assertThat(haveFinished(run)).as("all survivors have decided").isTrue();
        for (int round = 0; round < ROUNDS && !survivors.isEmpty(); round++) {
            Tally decision = run.agreements().decisions(survivors.getFirst()).get(round);
            int next = 0;
            for (Rank rank : run.job().ranks) {
                List<Tally> own = run.agreements().decisions(rank);
                boolean valid = decision.counts(rank.number)
                        ? decision.numbers()[next++] == SimulatedAgreements.proposal(round, rank.number)
                        : !rank.isInJob();
                if (!valid
                        || (round < own.size() && !Arrays.equals(own.get(round).encode(), decision.encode()))) {
                    throw new AssertionError(rank + " is at odds with " + Arrays.toString(decision.numbers()));
                }
            }
        }
    }

    private static List<Integer> numbers(List<Rank> ranks) {
        return ranks.stream().map(rank -> rank.number).toList();
    }
}
