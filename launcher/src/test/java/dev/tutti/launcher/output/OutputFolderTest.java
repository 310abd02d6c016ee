package dev.tutti.launcher.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.launcher.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputFolderTest {
    @TempDir
    Path temporary;

    @Test
    void eachEarlierRunIsMovedToAFolderOfItsOwn() throws IOException {
        OutputFolder folder = new OutputFolder(temporary.resolve("new/logs"));
        assertThat(folder.prepare()).isEmpty();
        assertThat(folder.path()).isEmptyDirectory();
        Path notes = Files.writeString(folder.path().resolve("notes.log"), "mine");
        for (String run : List.of("run-1", "run-2")) {
            Files.writeString(folder.file(12), run);
            assertThat(folder.prepare()).contains(folder.path().resolve(run).toString());
            assertThat(folder.file(12)).doesNotExist();
        }
        assertThat(folder.path().resolve("run-1/rank-12.log")).hasContent("run-1");
        assertThat(folder.path().resolve("run-2/rank-12.log")).hasContent("run-2");
        assertThat(notes).hasContent("mine");
    }

    @Test
    void aFileInPlaceOfTheFolderIsRefused() throws IOException {
        Path file = Files.createFile(temporary.resolve("file"));
        for (Path path : List.of(file, file.resolve("below"))) {
            assertThatThrownBy(new OutputFolder(path)::prepare)
                    .isInstanceOf(UsageException.class)
                    .hasMessageContainingAll("--output-dir " + path, "Name a folder");
        }
    }
}
