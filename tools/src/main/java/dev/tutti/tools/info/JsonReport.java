package dev.tutti.tools.info;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import dev.tutti.mca.Choice;
import dev.tutti.mca.config.InstalledComponent;
import dev.tutti.mca.config.Setting;
import java.io.IOException;
import java.io.StringWriter;
import java.util.Map;

/** Writes the listing of {@code tutti info} for scripts. */
public final class JsonReport {
    private JsonReport() {}

    public static String of(String version, InfoListing listing) throws IOException {
        StringWriter text = new StringWriter();
        // Escapes survive an output whose encoding is ASCII, as under LC_ALL=C.
        JsonFactory ascii =
                JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();
        try (JsonGenerator json = ascii.createGenerator(text).useDefaultPrettyPrinter()) {
            json.writeStartObject();
            json.writeStringField("version", version);
            json.writeArrayFieldStart("components");
            for (InfoListing.Entry entry : listing.components()) {
                write(json, entry);
            }
            json.writeEndArray();
            json.writeArrayFieldStart("parameters");
            for (Setting setting : listing.settings()) {
                write(json, setting);
            }
            json.writeEndArray();
            json.writeEndObject();
        }
        return text + "\n";
    }

    private static void write(JsonGenerator json, InfoListing.Entry entry) throws IOException {
        InstalledComponent component = entry.installed();
        json.writeStartObject();
        json.writeStringField("framework", component.framework());
        json.writeStringField("name", component.name());
        json.writeStringField("description", component.description());
        json.writeStringField("version", component.version());
        json.writeStringField("origin", component.origin());
        json.writeBooleanField("allowed", entry.allowed());
        json.writeObjectFieldStart("attributes");
        for (Map.Entry<String, String> attribute : entry.attributes().entrySet()) {
            json.writeStringField(attribute.getKey(), attribute.getValue());
        }
        json.writeEndObject();
        json.writeEndObject();
    }

    private static void write(JsonGenerator json, Setting setting) throws IOException {
        json.writeStartObject();
        json.writeStringField("name", setting.name());
        json.writeStringField("type", setting.type());
        json.writeStringField("value", setting.value());
        json.writeStringField("default", setting.defaultValue());
        json.writeStringField("source", setting.source());
        json.writeStringField("range", setting.range());
        json.writeStringField("help", setting.help());
        json.writeArrayFieldStart("choices");
        for (Choice choice : setting.choices()) {
            json.writeStartObject();
            json.writeStringField("name", choice.name());
            json.writeStringField("description", choice.description());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
    }
}
