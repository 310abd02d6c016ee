package dev.tutti.launcher.status;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import dev.tutti.runtime.status.socket.StatusFolders;
import dev.tutti.runtime.status.socket.StatusSocket;
import dev.tutti.runtime.status.socket.StatusSocket.Question;
import java.io.IOException;
import java.io.StringWriter;
import java.net.ConnectException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;

/** A job of this user on this host, as {@code tutti status} finds it. Its {@code jobId} is empty if not known. */
public record RunningJob(Path socket, String description, String jobId) {
    private static final Duration DESCRIPTION_LIMIT = Duration.ofSeconds(2);
    private static final Duration REPORT_LIMIT = Duration.ofSeconds(10);

    /** A socket's path has about 100 bytes, of which the job's folder and id take up to 48. */
    private static final int LONGEST_PARENT = 55;

    /** Returns the jobs whose sockets lie under a temporary folder. */
    public static List<RunningJob> in(Path parent) throws IOException, InterruptedException {
        List<RunningJob> jobs = new ArrayList<>();
        for (Path socket : Files.isWritable(parent) ? StatusFolders.sockets(parent) : List.<Path>of()) {
            try {
                jobs.add(new RunningJob(
                        socket,
                        ask(socket, Question.DESCRIPTION, DESCRIPTION_LIMIT),
                        ask(socket, Question.JOB_ID, DESCRIPTION_LIMIT)));
            } catch (TimeoutException _) {
                jobs.add(new RunningJob(socket, "(does not answer)", ""));
            } catch (ExecutionException e) {
                // It has ended, though its process may still be listed.
                if (e.getCause() instanceof ConnectException) {
                    StatusFolders.remove(socket);
                }
            }
        }
        jobs.sort(Comparator.comparing(RunningJob::id));
        return jobs;
    }

    /** Returns whether a temporary folder's path is sure to leave room for a socket's. */
    public static boolean fitsIn(Path parent) {
        return parent.toString().getBytes(UTF_8).length <= LONGEST_PARENT;
    }

    public static String table(List<RunningJob> jobs) {
        return jobs.stream()
                .map(job -> "%-14s %s".formatted(job.id(), job.description)
                        + (job.jobId.isEmpty() ? "" : ", job " + job.jobId))
                .collect(Collectors.joining("\n"));
    }

    public static String json(List<RunningJob> jobs) throws IOException {
        StringWriter text = new StringWriter();
        // Escapes survive an output whose encoding is ASCII, as under LC_ALL=C.
        JsonFactory ascii =
                JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();
        try (JsonGenerator json = ascii.createGenerator(text)) {
            json.writeStartObject();
            json.writeArrayFieldStart("jobs");
            for (RunningJob job : jobs) {
                json.writeStartObject();
                json.writeStringField("id", job.id());
                json.writeStringField("description", job.description);
                json.writeStringField("jobId", job.jobId);
                json.writeEndObject();
            }
            json.writeEndArray();
            json.writeEndObject();
        }
        return text.toString();
    }

    /** Returns the launcher's process id, or else the serving rank's with a dash and its port. */
    public String id() {
        return socket.toFile().getName();
    }

    public boolean isNamed(String name) {
        return id().equals(name) || id().startsWith(name + "-") || (!jobId.isEmpty() && jobId.equals(name));
    }

    /** Returns nothing if the job does not answer. */
    public Optional<String> report(boolean json) throws InterruptedException {
        try {
            return Optional.of(ask(socket, json ? Question.JSON : Question.TEXT, REPORT_LIMIT))
                    .filter(text -> !text.isEmpty());
        } catch (ExecutionException | TimeoutException _) {
            return Optional.empty();
        }
    }

    private static String ask(Path socket, Question question, Duration limit)
            throws InterruptedException, ExecutionException, TimeoutException {
        FutureTask<String> answer = new FutureTask<>(() -> StatusSocket.ask(socket, question));
        Thread.ofPlatform().daemon().name("status-request").start(answer);
        try {
            return answer.get(limit.toNanos(), TimeUnit.NANOSECONDS);
        } finally {
            answer.cancel(true);
        }
    }
}
