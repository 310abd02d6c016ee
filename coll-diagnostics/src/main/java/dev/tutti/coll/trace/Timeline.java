package dev.tutti.coll.trace;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.tutti.call.OperationNames;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Writes entries as events of the Trace Event Format. Each rank is a process, and each of its lanes a thread.
 *
 * <p>Viewers treat the id 0 specially, and want threads' ids to differ between processes. So rank r is the process r + 1,
 * and its row n is the thread r + 1 + n × size. Row 0 is the first lane of collectives, and then each kind has a row for its
 * counted calls. After those, the odd rows are the further lanes of collectives, and the even ones are point-to-point.
 */
final class Timeline {
    /** Raised when a field goes or changes its meaning. */
    static final int VERSION = 1;

    private static final int COLLECTIVES = OperationNames.SEND;
    private static final JsonFactory FACTORY =
            new JsonFactoryBuilder().rootValueSeparator((String) null).build();

    private final TraceFile file;
    private final int size;
    private final BitSet namedThreads = new BitSet();

    /** For each rank, the calls that are written as begun and have not ended. */
    private final int[] unfinished;

    /** The text of the event that is being written. */
    private final ByteArrayOutputStream event = new ByteArrayOutputStream();

    private final JsonGenerator json;

    Timeline(TraceFile file, List<String> hosts) throws IOException {
        this.file = file;
        size = hosts.size();
        unfinished = new int[size];
        json = FACTORY.createGenerator(event);
        for (int rank = 0; rank < size; rank++) {
            begin("M", rank, rank + 1);
            beginArguments("process_name");
            json.writeStringField("name", "rank " + rank + " on " + hosts.get(rank));
            end();
            begin("M", rank, rank + 1);
            beginArguments("process_sort_index");
            json.writeNumberField("sort_index", rank);
            end();
        }
    }

    /** Returns the first event, which says what the file is. */
    static String head(int size, String path) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = FACTORY.createGenerator(text)) {
            writeEventStart(json, "M", 0, 1);
            json.writeStringField("name", "tutti_trace");
            json.writeObjectFieldStart("args");
            json.writeNumberField("version", VERSION);
            json.writeNumberField("ranks", size);
            json.writeStringField("started", Instant.now().toString());
            json.writeStringField("file", path);
            json.writeEndObject();
            json.writeEndObject();
        }
        return text.toString();
    }

    void add(int rank, Batch.Entry entry) {
        Batch.Type type = entry.type();
        Site site = entry.site();
        boolean begins = type == Batch.Type.BEGIN;
        boolean ends = type == Batch.Type.END || type == Batch.Type.END_OF_FAILED;
        unfinished[rank] += ends ? -1 : begins ? 1 : 0;
        try {
            begin(ends ? "E" : begins ? "B" : "X", rank, thread(rank, entry));
            writeMicros("ts", ends ? entry.end() : entry.start());
            if (!ends && !begins) {
                writeMicros("dur", entry.end() - entry.start());
            }
            beginArguments(OperationNames.of(site.operation()));
            json.writeNumberField("bytes", entry.bytes());
            if (type == Batch.Type.COUNTED) {
                json.writeNumberField("calls", entry.call());
            } else if (site.isPointToPoint()) {
                json.writeStringField("communicator", site.communicator());
                json.writeNumberField("peer", (int) (entry.call() >> 32));
                json.writeNumberField("tag", (int) entry.call());
            } else {
                json.writeStringField("communicator", site.communicator());
                json.writeStringField("component", site.component());
                json.writeStringField("algorithm", site.algorithm());
                json.writeNumberField("call", entry.call());
            }
            if (type == Batch.Type.FAILED || type == Batch.Type.END_OF_FAILED) {
                json.writeBooleanField("failed", true);
            }
            end();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Marks the time if a call is unfinished. A viewer ends at the last event, so a hung call would have no width. */
    void markWaiting(long now) {
        if (Arrays.stream(unfinished).anyMatch(calls -> calls > 0)) {
            try {
                begin("i", 0, 1);
                json.writeStringField("s", "g"); // its scope is global
                writeMicros("ts", now);
                beginArguments("still waiting");
                end();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** Notes that a rank's calls will never end. */
    void gone(int rank) {
        unfinished[rank] = 0;
    }

    private int thread(int rank, Batch.Entry entry) throws IOException {
        boolean counted = entry.type() == Batch.Type.COUNTED;
        int lane = entry.lane();
        int operation = entry.site().operation();
        int row;
        String name;
        if (entry.site().isPointToPoint()) {
            row = COLLECTIVES + 2 + 2 * ((counted ? operation : OperationNames.COUNT + lane) - COLLECTIVES);
            name = "point-to-point";
        } else {
            row = counted ? 1 + operation : lane == 0 ? 0 : COLLECTIVES - 1 + 2 * lane;
            name = lane == 0 ? "collectives" : "overlapping collectives";
        }
        int thread = rank + 1 + row * size;
        if (!namedThreads.get(thread)) {
            namedThreads.set(thread);
            begin("M", rank, thread);
            beginArguments("thread_name");
            json.writeStringField("name", counted ? "counted calls" : name);
            end();
        }
        return thread;
    }

    private void begin(String phase, int rank, int thread) throws IOException {
        json.writeRaw(",\n");
        writeEventStart(json, phase, rank, thread);
    }

    private static void writeEventStart(JsonGenerator json, String phase, int rank, int thread) throws IOException {
        json.writeStartObject();
        json.writeStringField("ph", phase);
        json.writeNumberField("pid", rank + 1);
        json.writeNumberField("tid", thread);
    }

    private void writeMicros(String key, long nanos) throws IOException {
        // An error in a clock's offset can put a first call before the start.
        json.writeNumberField(key, BigDecimal.valueOf(Math.max(0, nanos), 3));
    }

    private void beginArguments(String eventName) throws IOException {
        json.writeStringField("name", eventName);
        json.writeObjectFieldStart("args");
    }

    /** Closes the arguments and the event, and hands its text to the file. */
    private void end() throws IOException {
        json.writeEndObject();
        json.writeEndObject();
        json.flush();
        file.add(event.toByteArray(), event.size());
        event.reset();
    }
}
