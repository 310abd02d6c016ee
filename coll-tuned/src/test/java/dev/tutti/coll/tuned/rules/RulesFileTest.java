package dev.tutti.coll.tuned.rules;

import static dev.tutti.Collective.Kind.ALLREDUCE;
import static dev.tutti.Collective.Kind.ALLTOALL;
import static dev.tutti.Collective.Kind.BCAST;
import static dev.tutti.Collective.Kind.REDUCE;
import static dev.tutti.coll.tuned.rules.Interval.OPEN;
import static dev.tutti.coll.tuned.rules.RankDistribution.ANY;
import static dev.tutti.coll.tuned.rules.RankDistribution.ONE_PER_NODE;
import static dev.tutti.coll.tuned.rules.RankDistribution.SINGLE_NODE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.tuple;

import dev.tutti.coll.tuned.catalogue.AlgorithmTables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The files in {@code rules/} stand for those that users have: they must open for ever, so never edit one. */
class RulesFileTest {
    private static final Path SAMPLES = Path.of("src/test/resources/rules");
    private static final AlgorithmNames NAMES = new AlgorithmTables(List.of());

    @TempDir
    Path folder;

    private static Rules sample(String name) {
        return RulesFile.read(SAMPLES.resolve(name), NAMES);
    }

    private static Rules parse(String text) {
        return RulesFile.parse("f", text, NAMES);
    }

    @Test
    void classicSizesAreLowerBoundsUpToTheNext() {
        List<Rule> rules = sample("classic-1.conf").list();
        assertThat(rules)
                .extracting(Rule::kind, Rule::ranks, Rule::bytes, Rule::algorithm, Rule::line)
                .containsExactly(
                        tuple(ALLTOALL, new Interval(4, OPEN), new Interval(0, 1023), "linear", 7),
                        tuple(ALLTOALL, new Interval(4, OPEN), new Interval(1024, OPEN), "pairwise", 8),
                        tuple(BCAST, new Interval(2, 15), new Interval(0, OPEN), "binomial", 13),
                        tuple(BCAST, new Interval(16, OPEN), new Interval(0, 65535), "ignore", 15),
                        tuple(BCAST, new Interval(16, OPEN), new Interval(65536, (1L << 32) - 1), "chain", 16),
                        tuple(
                                BCAST,
                                new Interval(16, OPEN),
                                new Interval(1L << 32, OPEN),
                                "scatter_allgather_ring",
                                17));
        assertThat(rules.get(4).tuning())
                .isEqualTo(new RuleOptions(OptionalInt.of(3), OptionalLong.of(32768), OptionalInt.empty()));
    }

    @Test
    void version2TakesAFifthNumberOnlyFromTheSameLine() {
        assertThat(sample("classic-2.conf").list())
                .extracting(rule -> rule.tuning().maxRequests())
                .containsExactly(OptionalInt.of(4), OptionalInt.empty(), OptionalInt.of(0));
    }

    @Test
    void classicNumbersAreReadAsOpenMpiReadsThem() {
        assertThat(parse("1 3 1 2 3 0 1 0 0 014 2 0 0 0x400 3 0 0").list())
                .extracting(rule -> rule.bytes().min())
                .containsExactly(0L, 12L, 1024L);
    }

    @Test
    void jsonRulesKeepTheirOrderAndTheirTrueLines() {
        List<Rule> rules = sample("rules.json").list();
        assertThat(rules)
                .extracting(Rule::kind, Rule::ranks, Rule::placement, Rule::bytes, Rule::algorithm, Rule::line)
                .containsExactly(
                        tuple(REDUCE, new Interval(2, OPEN), ANY, new Interval(0, OPEN), "chain", 25),
                        tuple(
                                ALLREDUCE,
                                new Interval(4, 8),
                                ONE_PER_NODE,
                                new Interval(0, 511),
                                "recursive_doubling",
                                15),
                        tuple(
                                ALLREDUCE,
                                new Interval(4, 8),
                                ONE_PER_NODE,
                                new Interval(256, OPEN),
                                "segmented_ring",
                                16),
                        tuple(ALLREDUCE, new Interval(0, OPEN), ANY, new Interval(3_000_000_000L, OPEN), "ring", 20));
        assertThat(rules.getFirst().tuning())
                .isEqualTo(new RuleOptions(OptionalInt.of(2), OptionalLong.empty(), OptionalInt.of(8)));
    }

    @Test
    void theFirstRuleThatMatchesSizePlacementAndBytesWins() {
        Rules rules = sample("rules.json");
        assertThat(rules.match(ALLREDUCE, 8, ONE_PER_NODE, 511))
                .isEqualTo(rules.list().get(1));
        assertThat(rules.match(ALLREDUCE, 8, ONE_PER_NODE, 512))
                .isEqualTo(rules.list().get(2));
        assertThat(rules.match(ALLREDUCE, 9, ONE_PER_NODE, 512)).isNull();
        assertThat(rules.match(ALLREDUCE, 8, SINGLE_NODE, 512)).isNull();
        assertThat(rules.match(ALLREDUCE, 8, SINGLE_NODE, 1L << 32))
                .isEqualTo(rules.list().get(3));
    }

    @ParameterizedTest
    @ValueSource(strings = {"classic-1.conf", "classic-2.conf", "rules.json"})
    void aFileAsPeopleSaveItReadsLikeTheCleanOne(String name) throws IOException {
        String text = Files.readString(SAMPLES.resolve(name));
        List<Rule> clean = sample(name).list();
        assertThat(parse("\uFEFF" + text.replace("\n", "\r\n")).list()).isEqualTo(clean);
        assertThat(parse(text.replace('\n', '\r').replace(' ', '\t')).list()).isEqualTo(clean);
        assertThat(parse(text.toUpperCase(Locale.ROOT)).list()).isEqualTo(clean);
        Path latin = Files.writeString(folder.resolve(name), text.replace("\n", " # 5 µs, \"{\n"), ISO_8859_1);
        assertThat(RulesFile.read(latin, NAMES).list()).isEqualTo(clean);
    }

    @ParameterizedTest
    @ValueSource(strings = {"classic-1.conf", "classic-2.conf", "rules.json"})
    void whatIsWrittenReadsBackAsTheSameRules(String name) {
        Rules rules = sample(name);
        Rules again = parse(JsonWriter.write(rules));
        assertThat(again.list())
                .usingRecursiveFieldByFieldElementComparatorIgnoringFields("line")
                .containsExactlyInAnyOrderElementsOf(rules.list());
        assertThat(again.digest()).isEqualTo(rules.digest());
    }

    @Test
    void aFileThatAnEarlierTuneWroteStillOpens() {
        assertThat(sample("written-by-tune.json").list())
                .usingRecursiveFieldByFieldElementComparatorIgnoringFields("line")
                .containsExactlyElementsOf(sample("rules.json").list());
    }

    @Test
    void whatTuneWritesHasOneGroupForEachCollectiveAndSoMeansTheSameToOpenMpi() {
        Rules rules = sample("measured-by-tune.json");
        assertThat(rules.list()).isNotEmpty().allSatisfy(rule -> {
            assertThat(rules.match(rule.kind(), 2, SINGLE_NODE, rule.bytes().min()))
                    .isEqualTo(rule);
        });
        assertThat(rules.warnings()).isEmpty();
        assertThat(sample("written-by-tune.json").warnings()).isEmpty();
    }

    @Test
    void aFileThatFallsThroughToALaterGroupKeepsItsMeaningAndIsNamed() {
        Rules rules = sample("fall-through.json");
        assertThat(rules.match(ALLREDUCE, 4, ANY, 512)).isEqualTo(rules.list().getLast());
        assertThat(rules.warnings()).singleElement().asString().contains("fall-through.json:4", "line 8", "Open MPI");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1 | 'rules': []                                                        | 'rules': [{'alg': 2}]
            1 | 'rules': [{'alg': 1, 'msg_size_min': 1}]                           | 'rules': [{'alg': 2}]
            1 | 'comm_rank_distribution': 'single-node', 'rules': []               | 'rules': [{'alg': 2}]
            0 | 'rules': [{'alg': 1, 'msg_size_max': 7}, {'alg': 'ignore'}]        | 'rules': [{'alg': 2}]
            0 | 'rules': [{'alg': 1, 'msg_size_min': 8}, {'alg': 1, 'msg_size_max': 7}] | 'rules': [{'alg': 2}]
            0 | 'rules': [{'alg': 1, 'msg_size_max': 7}]                           | 'rules': [{'alg': 2, 'msg_size_max': 7}]
            0 | 'rules': []                                                        | 'rules': [{'alg': 0}]
            0 | 'comm_size_max': 3, 'rules': []                                    | 'comm_size_min': 4, 'rules': [{'alg': 2}]
            """)
    void twoGroupsAreNamedOnlyIfOpenMpiWouldChooseOtherwise(int warnings, String first, String second) {
        String text = "{'collectives': {'bcast': [{" + first + "}, {" + second + "}]}}";
        assertThat(parse(text.replace('\'', '"')).warnings()).hasSize(warnings);
    }

    @ParameterizedTest
    @ValueSource(strings = {"4096", "4096.0", "4.096e3", "04096", "\"4096\"", "\u00A04096", "/* 4 KiB */ 4096"})
    void aJsonNumberMayBeSpeltInSeveralWays(String number) {
        String text = "{'collectives': {'bcast': [{'rules': [{'alg': 1, 'msg_size_min': %s}]}]}}";
        assertThat(parse(text.replace('\'', '"').formatted(number)).list())
                .extracting(Rule::bytes)
                .containsExactly(new Interval(4096, OPEN));
    }

    @Test
    void aSyntaxErrorHasNoAdviceForProgrammers() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> parse("{\"module\": NaN}"))
                .withMessage("f:1: not valid JSON: Non-standard token 'NaN'");
    }

    @Test
    void eachRuleIsWrittenOnALineOfItsOwn() {
        assertThat(JsonWriter.write(sample("rules.json")).lines().map(String::strip))
                .contains("{ \"msg_size_min\" : 0, \"alg\" : \"chain\", \"faninout\" : 2, \"reqs\" : 8 }");
    }

    @Test
    void theDigestTellsApartRulesThatDifferInOneOption() {
        assertThat(parse("1 7 1 2 1 0 3 0 1024").digest())
                .isNotEqualTo(parse("1 7 1 2 1 0 3 0 2048").digest());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                                   | 1 | ends where the number of collectives
            1;3;1;4 2;0 1 0 0                    | 5 | ends where a rule's message size
            1;3;1;4 1;0 1 0 0;1024 2 0 0         | 6 | "1024" follows the last rule
            1;3;1;4 1;8 1 0 0                    | 5 | must start at 0 bytes
            1;3;1;4 3;0 1 0 0;64 2 0 0;64 3 0 0  | 7 | message size 64 follows 64
            1;3;2;8 1;0 1 0 0;4 1;0 1 0 0        | 6 | group size 4 follows 8
            1;3;1;4 1;0 99 0 0                   | 5 | alltoall algorithm "99": no such algorithm
            1;3;1;4 1;0 pairwize 0 0             | 5 | Did you mean "pairwise"?
            1;10;1;4 1;0 1 0 0                   | 5 | no algorithms for gatherv
            1;42                                 | 2 | no collective has the id 42
            2;3 0;3 0                            | 3 | alltoall (id 3) comes a second time
            1;3;1;4 2;0 1 0 0;64k 2 0 0          | 6 | but found "64k"
            1;7;1;4 1;0 2 -1 0                   | 5 | fan-out must be from 0
            1;3;1;4 2147483647                   | 4 | ends where
            1;3;1;4 2;0 4 0 0 4;64 4 0 0 4       | 6 | If line 5 gives max_requests
            rule-file-version-3;0                | 1 | versions 1 and 2, not "3"
            [1]                                  | 1 | must be an object
            {;"module": "han", "collectives": {}}          | 2 | "module" must be tuned
            {;"rule_file_version": 4, "collectives": {}}   | 2 | must be 3
            {"module": "tuned"}                            | 1 | "collectives" is missing
            {"collectives": {;"alreduce": []}}             | 2 | Did you mean "allreduce"?
            {"collectives": {"bcast": [],;"bcast": []}}    | 2 | comes twice
            {"collectives": {"bcast": [],;"BCAST": []}}    | 2 | comes twice
            {"collectives": {;"bcast": {}}}                | 2 | must be a list
            {"collectives": {;"bcast": [}}                 | 2 | not valid JSON
            {"collectives": {;"bcast": [                   | 2 | at line 2
            {"collectives": {}};{}                         | 2 | more follows
            {;include "other.json";}                       | 2 | not valid JSON
            {;"module": ${HOME}}                           | 2 | not valid JSON
            {"collectives": {"bcast":;[{"rules":;[{"seg_size": 1}]}]}}                     | 3 | "alg" is missing
            {"collectives": {"bcast": [{"rules": [;{"alg": 1, "msg_size_mx": 1}]}]}}       | 2 | "msg_size_max"?
            {"collectives": {"bcast": [{"rules": [;{"alg": 1, "msg_size_max": 1.5}]}]}}    | 2 | whole number
            {"collectives": {"bcast": [{"rules": [;{"alg": null}]}]}}                      | 2 | a string or a number
            {"collectives": {"bcast": [{"rules": [;{"alg": "ring"}]}]}}                    | 2 | no such algorithm
            {"collectives": {"bcast": [{"comm_size_min": 4,;"comm_size_max": 2}]}}         | 2 | 2 is below
            {"collectives": {"bcast": [{;"comm_rank_distribution": "all", "rules": []}]}}  | 2 | one-per-node
            """)
    void aBrokenFileIsRefusedWithItsLineAndCause(String lines, int line, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> parse(lines.replace(';', '\n')))
                .withMessageStartingWith("f:" + line + ": ")
                .withMessageContaining(cause);
    }

    @Test
    void whatIsNoRulesFileIsRefusedWithTheCause() throws IOException {
        assertRefused(folder.resolve("none"), "does not exist");
        assertRefused(folder, "not a regular file");
        assertRefused(Files.writeString(folder.resolve("wide"), "0", UTF_16), "Save it as UTF-8");
        assertRefused(Files.writeString(folder.resolve("big"), "0" + " ".repeat(RulesFile.MOST_BYTES)), "1 MiB");
        assertRefused(Files.writeString(folder.resolve("deep"), "{\"a\":".repeat(100_000)), "nested more than");
        String oddQuotes = "{\"a\": \"\"\"x\"y\"\"\", \"b\": " + "[".repeat(100_000);
        assertRefused(Files.writeString(folder.resolve("hidden"), oddQuotes), "not valid JSON");
    }

    private static void assertRefused(Path file, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> RulesFile.read(file, NAMES))
                .withMessageContaining(file.toString())
                .withMessageContaining(cause);
    }
}
