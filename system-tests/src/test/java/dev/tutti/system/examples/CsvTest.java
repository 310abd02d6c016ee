package dev.tutti.system.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.system.Checkout;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The examples read a table as people save it, or name the cause. */
class CsvTest {
    @TempDir
    static Path folder;

    private static URLClassLoader loader;
    private static Method read;

    @BeforeAll
    static void compile() throws Exception {
        String source = Checkout.ROOT.resolve("examples/Csv.java").toString();
        ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
        assertThat(javac.run(System.out, System.err, "-proc:none", "-d", folder.toString(), source))
                .isZero();
        loader = new URLClassLoader(new URL[] {folder.toUri().toURL()});
        read = loader.loadClass("Csv").getDeclaredMethod("read", Path.class);
        read.setAccessible(true);
    }

    @AfterAll
    static void close() throws IOException {
        loader.close();
    }

    private static double[][] read(String text) throws Exception {
        return (double[][]) read.invoke(null, Files.writeString(folder.resolve("table.csv"), text));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1.5,-2\n3,4000\n",
                "\uFEFF1.5;-2\r\n3;4e3",
                "1.5\t-2\t\r3\t4000\t\r",
                "1,5;-2;\n3;4000,000;\n",
                "\"1,5\",\"-2\"\n\"3\",\"4000\"\n",
                " 1.5  -2\n 3  4000\n",
                "Survey 2; part A\n\n\"x, in m\",y2\n1.5, -2,\n,,\n# checked\n3, 4000, \n",
                "sep=|\nx|y\n1.5|-2\n3|4000\n",
                ",x,y\n0,1.5,-2\n1,3,4000\n"
            })
    void everyFormGivesTheSameNumbers(String text) throws Exception {
        assertThat(read(text)).isDeepEqualTo(new double[][] {{1.5, -2}, {3, 4000}});
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1,2/3             | line 2 has 1 numbers, but the first row has 2
            1,,2/3,4,5        | line 1: '' is not a number
            NaN,NaN/1,2       | line 1: 'NaN' is not a number
            1,2/x,y/3,4       | line 2: 'x' is not a number
            1,234;5/6;7       | line 1: '1,234' may or may not have a separator of thousands
            1,5;2/1.234;7     | line 2: '1.234' may or may not have a separator of thousands
            0,1,2,3/5,6,7,8   | line 1 may be a header
            x,y,z/1,2,        | line 2 has 2 numbers, but the header has 3 names
            x,y               | has no rows of numbers
            1e200             | beyond 1e100
            """)
    void whatIsWrongOrAmbiguousIsNamed(String rows, String message) {
        assertThatThrownBy(() -> read(rows.replace('/', '\n'))).cause().hasMessageContaining(message);
    }

    @Test
    void aFileThatCannotBeReadIsNamed() throws IOException {
        Path wide = Files.writeString(folder.resolve("wide.csv"), "1,2", StandardCharsets.UTF_16);
        assertThatThrownBy(() -> read.invoke(null, wide)).cause().hasMessageContaining("wide.csv is not UTF-8");
        assertThatThrownBy(() -> read.invoke(null, folder.resolve("none")))
                .cause()
                .hasMessageContaining("no such file");
    }
}
