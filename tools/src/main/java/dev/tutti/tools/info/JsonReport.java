package dev.tutti.tools.info;

import com.typesafe.config.ConfigRenderOptions;
import com.typesafe.config.ConfigValueFactory;
import dev.tutti.mca.config.InstalledComponent;
import dev.tutti.mca.config.Setting;
import java.util.Map;

/** An inventory for scripts. */
public final class JsonReport {
    private JsonReport() {}

    public static String of(String version, InfoListing inventory) {
        Map<String, Object> report = Map.of(
                "version", version,
                "components",
                        inventory.components().stream()
                                .map(JsonReport::component)
                                .toList(),
                "parameters",
                        inventory.settings().stream().map(JsonReport::parameter).toList());
        return ConfigValueFactory.fromMap(report)
                .render(ConfigRenderOptions.concise().setFormatted(true));
    }

    private static Map<String, Object> component(InfoListing.Entry entry) {
        InstalledComponent component = entry.installed();
        return Map.of(
                "framework", component.framework(),
                "name", component.name(),
                "description", component.description(),
                "version", component.version(),
                "origin", component.origin(),
                "allowed", entry.allowed(),
                "attributes", entry.attributes());
    }

    private static Map<String, Object> parameter(Setting setting) {
        return Map.of(
                "name", setting.name(),
                "type", setting.type(),
                "value", setting.value(),
                "default", setting.defaultValue(),
                "source", setting.source(),
                "range", setting.range(),
                "help", setting.help(),
                "choices",
                        setting.choices().stream()
                                .map(choice -> Map.of("name", choice.name(), "description", choice.description()))
                                .toList());
    }
}
