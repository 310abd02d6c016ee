package dev.tutti.tools.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringReader;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

class ExplainCommandTest {
    @Test
    void thePictureIsXmlWithAnArrowForEachMessage() throws XPathExpressionException {
        String svg = Outcome.of("explain -n 4 --svg gather 1KiB --mca coll_tuned_gather_algorithm binomial")
                .output();

        assertThat(texts(svg, "//*[@class='moved']/*"))
                .containsExactly("1 to 0: 1 KiB", "3 to 2: 1 KiB", "2 to 0: 2 KiB");
        assertThat(svg).contains("binomial: gather of 1KiB on 4 ranks", "2 rounds, 3 messages.");
    }

    @Test
    void aCallWithNoScheduleGetsThatOfTheComponentBelowAndSaysSo(@TempDir Path folder) {
        Path file = folder.resolve("picture.svg");
        Outcome outcome = Outcome.of("explain -n 4 allreduce 8 --svg", file);

        assertThat(outcome.output()).contains("shm takes the allreduce.");
        assertThat(outcome.err()).contains("shm takes this call, and has no schedule.");
        assertThat(file).content().contains("recursive_doubling: allreduce", "what tuned would run in its place");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -n 65 bcast 8 --svg                     | holds 64 ranks, not 65
            -n 4 bcast 8 --svg no/such/folder.svg   | cannot write a file there
            -n 1 bcast 8 --svg --mca coll self      | add tuned or basic
            -n 4 bcast 1TiB --svg --mca coll_tuned_bcast_algorithm chain --mca coll_tuned_bcast_algorithm_segmentsize 1 | longer segments
            """)
    void whatCannotBeDrawnIsRefusedWithTheFix(String options, String fix) {
        assertThat(Outcome.of("explain " + options).refusal()).contains(fix);
    }

    @Test
    void theRankThatForwardsMoreThanAnIntCanCountIsReported() {
        assertThat(Outcome.of("explain -n 2048 gather 2MiB --mca coll_tuned_gather_algorithm binomial")
                        .output())
                .contains("bytes sent 2147483648,");
    }

    @Test
    void theTypeDecidesHowManyElementsThereAre() {
        String ring = "explain -n 4 allreduce 16 --mca coll_tuned_allreduce_algorithm ring";
        assertThat(Outcome.of(ring).output()).contains("ring is passed over");
        assertThat(Outcome.of(ring + " --type float").output()).contains("ring is chosen");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            explain -n 4 allreduce 6 --type float       | the data are floats, so give a multiple of 4
            explain -n 4 allreduce 8 --type half        | half
            bench allreduce --sizes 6 --type int        | the data are ints, so give a multiple of 4
            bench allreduce --type boolean              | give --type byte
            bench put --type float                      | put is timed on longs
            bench allreduce --tolerance -1              | a fraction of 0 or more
            """)
    void aTypeThatDoesNotFitIsRefusedWithTheFix(String command, String fix) {
        assertThat(Outcome.of(command).refusal()).contains(fix);
    }

    @Test
    void anOptionThatTheAlgorithmDoesNotUseIsNamed() {
        assertThat(Outcome.of("explain -n 4 bcast 1MiB --mca coll_tuned_bcast_algorithm binomial"
                                + " --mca coll_tuned_bcast_algorithm_knomial_radix 8")
                        .output())
                .contains("Options: segment size 0. It does not use: radix 8.");
    }

    private static List<String> texts(String xml, String path) throws XPathExpressionException {
        NodeList nodes = (NodeList) XPathFactory.newInstance()
                .newXPath()
                .evaluate(path, new InputSource(new StringReader(xml)), XPathConstants.NODESET);
        return IntStream.range(0, nodes.getLength())
                .mapToObj(i -> nodes.item(i).getTextContent())
                .toList();
    }
}
