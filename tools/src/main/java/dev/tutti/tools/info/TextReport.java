package dev.tutti.tools.info;

import dev.tutti.mca.Choice;
import dev.tutti.mca.config.InstalledComponent;
import dev.tutti.mca.config.Setting;

/** The listing for people. A parameter's first line has its name, value and source, so that grep finds all three. */
public final class TextReport {
    private static final String DETAIL = "      ";

    private final StringBuilder text = new StringBuilder();

    private TextReport() {}

    public static String of(InfoListing listing) {
        TextReport report = new TextReport();
        if (!listing.components().isEmpty()) {
            report.line("Components");
            listing.components().forEach(report::add);
            report.line("");
        }
        report.line("Parameters");
        listing.settings().forEach(report::add);
        return report.text.toString();
    }

    private void add(InfoListing.Entry entry) {
        InstalledComponent component = entry.installed();
        line("  %s %s %s (from %s)%s"
                .formatted(
                        component.framework(),
                        component.name(),
                        component.version(),
                        component.origin(),
                        entry.allowed() ? "" : ", left out by the parameter " + component.framework()));
        line(DETAIL + component.description());
        entry.attributes().forEach((name, value) -> line(DETAIL + name + ": " + value));
    }

    private void add(Setting setting) {
        String source =
                setting.isSet() ? "from " + setting.source() + "; default " + shown(setting.defaultValue()) : "default";
        line("  %s = %s (%s)".formatted(setting.name(), shown(setting.value()), source));
        String range = setting.range().isEmpty() ? "" : ", " + setting.range();
        line(DETAIL + (setting.help() + " [" + setting.type() + range + "]").strip());
        int width = setting.choices().stream()
                .mapToInt(choice -> choice.name().length())
                .max()
                .orElse(0);
        for (Choice choice : setting.choices()) {
            line(DETAIL + "  " + choice.name()
                    + " ".repeat(width - choice.name().length() + 2) + choice.description());
        }
    }

    private static String shown(String value) {
        return value.isEmpty() ? "\"\"" : value;
    }

    private void line(String line) {
        text.append(line.stripTrailing()).append('\n');
    }
}
