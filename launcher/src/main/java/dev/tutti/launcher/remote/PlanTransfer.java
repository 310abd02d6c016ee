package dev.tutti.launcher.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.launcher.UsageException;
import dev.tutti.launcher.job.JobPlan;
import dev.tutti.launcher.job.LocalHost;
import dev.tutti.launcher.program.ClassPath;
import dev.tutti.launcher.program.Distribution;
import dev.tutti.launcher.program.Program;
import dev.tutti.launcher.rank.JobFolder;
import dev.tutti.launcher.remote.AgentMessage.MessageType;
import dev.tutti.transport.network.PortRange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sends a job's plan to an agent. Classes compiled from a source file go with it; all other files must be on that host.
 */
final class PlanTransfer {
    private final JobFolder folder;
    private final Map<MessageType, AgentMessage> received = new EnumMap<>(MessageType.class);

    /** Receives into an agent's folder. */
    PlanTransfer(JobFolder folder) {
        this.folder = folder;
    }

    /** Returns all that comes before {@link MessageType#PROGRAM}. */
    static List<AgentMessage> describe(JobPlan plan, JobFolder folder, @Nullable Path directory) throws IOException {
        List<AgentMessage> messages = new ArrayList<>();
        try (Stream<Path> files = Files.walk(folder.classes())) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                byte[] name = folder.classes().relativize(file).toString().getBytes(UTF_8);
                messages.add(new AgentMessage(MessageType.FILE, 0, List.of(name, Files.readAllBytes(file))));
            }
        }
        List<String> classPath = plan.program().classPath().entries().stream()
                .map(entry -> entry.equals(folder.classes()) ? "" : entry.toString())
                .toList();
        Path workIn = Objects.requireNonNullElse(directory, Path.of("")).toAbsolutePath();
        messages.add(AgentMessage.of(MessageType.CLASS_PATH, 0, classPath));
        messages.add(AgentMessage.of(MessageType.ARGUMENTS, 0, plan.arguments()));
        messages.add(AgentMessage.of(MessageType.JVM_OPTIONS, 0, plan.jvmOptions()));
        messages.add(AgentMessage.of(MessageType.ENVIRONMENT, 0, plan.environment()));
        messages.add(AgentMessage.of(MessageType.DIRECTORY, directory == null ? 0 : 1, List.of(workIn)));
        return messages;
    }

    void take(AgentMessage message) throws IOException {
        if (message.type() == MessageType.FILE) {
            Path file = folder.classes().resolve(message.text(0));
            Files.createDirectories(file.resolveSibling(""));
            Files.write(file, message.parts().get(1));
        } else {
            received.put(message.type(), message);
        }
    }

    LocalHost complete(AgentMessage program) {
        String mainClass = program.text(0);
        ClassPath classPath = new ClassPath(get(MessageType.CLASS_PATH).texts().stream()
                .map(entry -> entry.isEmpty() ? folder.classes() : Path.of(entry))
                .toList());
        if (!Distribution.forRanks(classPath).contains(mainClass.replace('.', '/') + ".class")) {
            throw new UsageException("there is no class " + mainClass + " on the class path " + classPath
                    + ". Jars and folders of classes must be at the same path on every host.");
        }
        JobPlan plan = new JobPlan(
                program.number(),
                new Program(mainClass, classPath),
                get(MessageType.ARGUMENTS).texts(),
                get(MessageType.JVM_OPTIONS).texts(),
                get(MessageType.ENVIRONMENT).variables(),
                PortRange.ANY,
                false);
        Path directory = Path.of(get(MessageType.DIRECTORY).text(0));
        boolean wanted = get(MessageType.DIRECTORY).number() == 1 || Files.isDirectory(directory);
        return new LocalHost(plan, program.number(), folder, wanted ? directory : null);
    }

    private AgentMessage get(MessageType type) {
        return Objects.requireNonNull(received.get(type));
    }
}
