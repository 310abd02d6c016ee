package dev.tutti.launcher.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.launcher.UsageException;
import dev.tutti.launcher.job.AppContext;
import dev.tutti.launcher.program.ClassPath;
import dev.tutti.launcher.program.Distribution;
import dev.tutti.launcher.program.Program;
import dev.tutti.launcher.rank.JobFolder;
import dev.tutti.launcher.remote.AgentMessage.MessageType;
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
 * Sends an application to an agent. Classes compiled from a source file go with it; all other files must be on that host.
 */
final class PlanTransfer {
    private final JobFolder folder;
    private final Map<MessageType, AgentMessage> received = new EnumMap<>(MessageType.class);
    private @Nullable AppContext application;

    /** Receives into an agent's folder. */
    PlanTransfer(JobFolder folder) {
        this.folder = folder;
    }

    /** Returns the messages that describe an application. */
    static List<AgentMessage> describe(AppContext application, JobFolder folder) throws IOException {
        List<AgentMessage> messages = new ArrayList<>();
        List<Path> classPath = new ArrayList<>();
        for (Path entry : application.program().classPath().entries()) {
            boolean compiled = entry.startsWith(folder.classes());
            classPath.add(compiled ? folder.classes().relativize(entry) : entry);
            if (compiled) {
                addFiles(entry, folder, messages);
            }
        }
        Path directory = application.directory();
        Path workIn = Objects.requireNonNullElse(directory, Path.of("")).toAbsolutePath();
        messages.add(AgentMessage.of(MessageType.CLASS_PATH, 0, classPath));
        messages.add(AgentMessage.of(MessageType.ARGUMENTS, 0, application.arguments()));
        messages.add(AgentMessage.of(MessageType.JVM_OPTIONS, 0, application.jvmOptions()));
        messages.add(AgentMessage.of(MessageType.ENVIRONMENT, 0, application.environment()));
        messages.add(AgentMessage.of(MessageType.DIRECTORY, directory == null ? 0 : 1, List.of(workIn)));
        messages.add(AgentMessage.of(
                MessageType.PROGRAM,
                application.ranks(),
                List.of(application.program().mainClass())));
        return messages;
    }

    private static void addFiles(Path classes, JobFolder folder, List<AgentMessage> messages) throws IOException {
        try (Stream<Path> files = Files.walk(classes)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                byte[] name = folder.classes().relativize(file).toString().getBytes(UTF_8);
                messages.add(new AgentMessage(MessageType.FILE, 0, List.of(name, Files.readAllBytes(file))));
            }
        }
    }

    void take(AgentMessage message) throws IOException {
        if (message.type() == MessageType.FILE) {
            Path file = folder.classes().resolve(message.text(0));
            // A class that was sent before is the same, and a rank may be reading it.
            if (!Files.exists(file)) {
                Files.createDirectories(file.resolveSibling(""));
                Files.write(file, message.parts().get(1));
            }
        } else {
            received.put(message.type(), message);
            application = null;
        }
    }

    /** Returns the application that was described last. Throws a UsageException if this host cannot run it. */
    AppContext application() {
        if (application == null) {
            application = complete(get(MessageType.PROGRAM));
        }
        return application;
    }

    private AppContext complete(AgentMessage program) {
        String mainClass = program.text(0);
        ClassPath classPath = new ClassPath(get(MessageType.CLASS_PATH).texts().stream()
                .map(folder.classes()::resolve)
                .toList());
        if (!Distribution.forRanks(classPath).contains(mainClass.replace('.', '/') + ".class")) {
            throw new UsageException("there is no class " + mainClass + " on the class path " + classPath
                    + ". Jars and folders of classes must be at the same path on every host.");
        }
        Path directory = Path.of(get(MessageType.DIRECTORY).text(0));
        boolean wanted = get(MessageType.DIRECTORY).number() == 1 || Files.isDirectory(directory);
        return new AppContext(
                program.number(),
                new Program(mainClass, classPath),
                get(MessageType.ARGUMENTS).texts(),
                get(MessageType.JVM_OPTIONS).texts(),
                get(MessageType.ENVIRONMENT).variables(),
                wanted ? directory : null);
    }

    private AgentMessage get(MessageType type) {
        return Objects.requireNonNull(received.get(type));
    }
}
