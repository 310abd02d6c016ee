package dev.tutti.runtime.status;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import dev.tutti.JobStatus;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;

/** Writes a {@link JobStatus} for {@code tutti status --json}. The keys are the names of the records' components. */
public final class StatusJson {
    private StatusJson() {}

    public static String of(JobStatus status) throws IOException {
        StringWriter text = new StringWriter();
        // Escapes survive an output whose encoding is ASCII, as under LC_ALL=C.
        JsonFactory ascii =
                JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();
        try (JsonGenerator json = ascii.createGenerator(text)) {
            json.setHighestNonEscapedChar('~'); // ASCII passes through a terminal of any encoding
            json.writeStartObject();
            json.writeArrayFieldStart("ranks");
            for (JobStatus.Rank rank : status.ranks()) {
                write(json, rank);
            }
            json.writeEndArray();
            writeNumbers(json, "cycle", status.cycle());
            writeStrings(json, "findings", status.findings());
            json.writeEndObject();
        }
        return text.toString();
    }

    private static void write(JsonGenerator json, JobStatus.Rank rank) throws IOException {
        json.writeStartObject();
        json.writeNumberField("rank", rank.rank());
        json.writeStringField("state", rank.state().toString());
        json.writeStringField("detail", rank.detail());
        json.writeArrayFieldStart("pending");
        for (JobStatus.Call call : rank.pending()) {
            json.writeStartObject();
            json.writeStringField("description", call.description());
            writeNumbers(json, "waitsFor", call.waitsFor());
            json.writeStringField("thread", call.thread());
            json.writeStringField("source", call.source());
            json.writeNumberField("millis", call.millis());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeArrayFieldStart("unmatched");
        for (JobStatus.Unmatched message : rank.unmatched()) {
            json.writeStartObject();
            json.writeNumberField("source", message.source());
            json.writeNumberField("tag", message.tag());
            json.writeNumberField("bytes", message.bytes());
            json.writeStringField("communicator", message.communicator());
            json.writeEndObject();
        }
        json.writeEndArray();
        writeStrings(json, "lastCollectives", rank.lastCollectives());
        json.writeEndObject();
    }

    private static void writeNumbers(JsonGenerator json, String key, List<Integer> numbers) throws IOException {
        json.writeArrayFieldStart(key);
        for (int number : numbers) {
            json.writeNumber(number);
        }
        json.writeEndArray();
    }

    private static void writeStrings(JsonGenerator json, String key, List<String> strings) throws IOException {
        json.writeArrayFieldStart(key);
        for (String string : strings) {
            json.writeString(string);
        }
        json.writeEndArray();
    }
}
