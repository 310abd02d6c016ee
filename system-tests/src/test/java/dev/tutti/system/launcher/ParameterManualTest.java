package dev.tutti.system.launcher;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.mca.config.Mca;
import dev.tutti.mca.config.Setting;
import dev.tutti.runtime.config.Frameworks;
import dev.tutti.system.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ParameterManualTest {
    private static final String REGENERATE = "./build -pl system-tests -am test -Dtest=ParameterManualTest"
            + " -Dsurefire.failIfNoSpecifiedTests=false -Dregenerate";

    @Test
    void theManualListsTheParametersAsDeclared() throws IOException {
        Path manual = Checkout.ROOT.resolve("docs/parameters.md");
        String expected = render();
        if (Boolean.getBoolean("regenerate")) {
            Files.writeString(manual, expected);
        }
        assertThat(manual).as("Regenerate it with: " + REGENERATE).hasContent(expected);
    }

    private static String render() {
        StringBuilder page = new StringBuilder("""
                <!-- Generated from the declarations by: %s -->
                # Parameters

                Set one with `--mca NAME VALUE`, or through [any other source](configuration.md). `tutti info` shows the
                same list with your plugins' parameters, each value in force, and where it came from.
                """.formatted(REGENERATE));
        try (Mca mca = Frameworks.builder().environment(Map.of()).open()) {
            mca.configuration().settings().stream()
                    .collect(groupingBy(Setting::prefix, LinkedHashMap::new, toList()))
                    .forEach((prefix, settings) -> section(page, prefix, settings));
        }
        return page.toString();
    }

    private static void section(StringBuilder page, String prefix, List<Setting> settings) {
        page.append("\n## `" + prefix + "`\n\n| name | type | default | meaning |\n|---|---|---|---|\n");
        for (Setting setting : settings) {
            String choices = setting.choices().stream()
                    .map(choice -> "`" + choice.name() + "`")
                    .collect(joining(", "));
            page.append("| `%s` | %s | %s | %s |\n"
                    .formatted(
                            setting.name(),
                            setting.type() + (setting.range().isEmpty() ? "" : ", " + setting.range()),
                            setting.defaultValue().isEmpty() ? "" : "`" + setting.defaultValue() + "`",
                            setting.help().replaceAll("[|<*]", "\\\\$0")
                                    + (choices.isEmpty() ? "" : " Choices: " + choices + ".")));
        }
    }
}
