package dev.tutti.mca;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.tutti.mca.text.Spelling;
import dev.tutti.mca.text.Units;
import java.time.Duration;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnitsTest {
    @ParameterizedTest
    @CsvSource({
        "0,0",
        "1001,1001",
        "8 B,8",
        "4k,4096",
        "64KiB,65536",
        "1M,1048576",
        "1.5 mib,1572864",
        "2kB,2000",
        "3GB,3000000000",
        "4G,4294967296",
        "9223372036854775807,9223372036854775807"
    })
    void sizesTakeBinaryAndDecimalUnits(String text, long bytes) {
        assertThat(Units.parseBytes(text)).isEqualTo(bytes);
    }

    @ParameterizedTest
    @CsvSource({
        "'',not a size",
        "k,not a size",
        "'1,024',not a size",
        "1.2.3,not a size",
        "1e9,not a size",
        "4 parsecs,not a size",
        "-1,negative",
        "0.1k,whole number",
        "8388608T,too large"
    })
    void badSizesAreRefusedWithTheCause(String text, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Units.parseBytes(text))
                .withMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource({
        "30,PT30S",
        "0.25,PT0.25S",
        "500ms,PT0.5S",
        "20us,PT0.00002S",
        "5m,PT5M",
        "2 Minutes,PT2M",
        "1.5h,PT90M",
        "1d,PT24H"
    })
    void durationsTakeUnitsAndDefaultToSeconds(String text, Duration duration) {
        assertThat(Units.parseDuration(text)).isEqualTo(duration);
    }

    @ParameterizedTest
    @CsvSource({"soon,not a duration", "-1s,negative", "0.5ns,finer", "200000d,too long"})
    void badDurationsAreRefusedWithTheCause(String text, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Units.parseDuration(text))
                .withMessageContaining(cause);
    }

    @Property(seed = "1", tries = 200)
    void whatIsWrittenReadsBackExactly(
            @ForAll @LongRange(max = 1 << 20) long digits, @ForAll @IntRange(max = 42) int shift) {
        long amount = digits << shift;
        assertThat(Units.parseBytes(Units.formatBytes(amount))).isEqualTo(amount);
        assertThat(Units.parseDuration(Units.formatDuration(Duration.ofNanos(amount))))
                .hasNanos(amount);
    }

    @Test
    void onlyNearNamesAreSuggested() {
        List<String> names = List.of("ring", "linear", "recursive_doubling");
        assertThat(Spelling.nearest("rign", names)).contains("ring");
        assertThat(Spelling.nearest("Recursive-Doubling", names)).contains("recursive_doubling");
        assertThat(Spelling.nearest("bruck", names)).isEmpty();
    }
}
