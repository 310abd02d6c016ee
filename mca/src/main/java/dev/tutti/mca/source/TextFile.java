package dev.tutti.mca.source;

import dev.tutti.mca.McaException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads a file that a user named, or says why not. */
final class TextFile {
    private static final int MOST_BYTES = 1 << 20;

    private TextFile() {}

    static String read(Path file, String kind) {
        String cannot = "Cannot read the " + kind + " " + file + ": ";
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MOST_BYTES + 1);
            if (bytes.length > MOST_BYTES) {
                throw new McaException(cannot + "it is larger than the limit of 1MiB.");
            }
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
        } catch (NoSuchFileException e) {
            throw new McaException(cannot + "there is no file " + file.toAbsolutePath() + ".", e);
        } catch (CharacterCodingException e) {
            throw new McaException(cannot + "it is not UTF-8 text. Save it as UTF-8.", e);
        } catch (IOException e) {
            throw new McaException(cannot + e + ".", e);
        }
    }
}
