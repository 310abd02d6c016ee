package dev.tutti.launcher.output;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.tutti.launcher.UsageException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The folder of {@code --output-dir}, with a file for each rank. */
public record OutputFolder(Path path) {
    /**
     * Makes the folder, and moves an earlier run's files to a new one inside it. Refusing them would stop a job that a
     * scheduler has started again.
     *
     * @return a line that tells of the move, or nothing
     */
    String prepare() {
        try {
            if (!Files.isDirectory(path)) {
                Files.createDirectories(path);
            }
            Files.delete(Files.createTempFile(path, ".tutti-", ".probe"));
            List<String> earlier = names().stream()
                    .filter(name -> name.matches("rank-\\d+\\.log"))
                    .toList();
            if (earlier.isEmpty()) {
                return "";
            }
            int last = names().stream()
                    .filter(name -> name.matches("run-\\d{1,9}"))
                    .mapToInt(name -> Integer.parseInt(name.substring("run-".length())))
                    .max()
                    .orElse(0);
            Path run = Files.createDirectory(path.resolve("run-" + (last + 1)));
            for (String name : earlier) {
                Files.move(path.resolve(name), run.resolve(name));
            }
            return "tutti: moved the output of an earlier run to " + run + "\n";
        } catch (IOException e) {
            throw new UsageException(
                    "--output-dir " + path + ": " + reason(e) + ". Name a folder that you can write to.", e);
        }
    }

    Path file(int rank) {
        return path.resolve("rank-" + rank + ".log");
    }

    OutputStream open(int rank) throws IOException {
        return Files.newOutputStream(file(rank), CREATE, APPEND);
    }

    static String reason(IOException e) {
        return switch (e) {
            case FileAlreadyExistsException exists -> exists.getFile() + " exists, and is not a folder";
            case AccessDeniedException _ -> "permission denied";
            case FileSystemException other -> Objects.toString(other.getReason(), "no file can be made there");
            default -> String.valueOf(e.getMessage());
        };
    }

    private List<String> names() throws IOException {
        try (Stream<Path> files = Files.list(path)) {
            return files.map(file -> String.valueOf(file.getFileName())).toList();
        }
    }
}
