package dev.tutti.runtime.bootstrap;

import dev.tutti.TuttiException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * What a rank tells the others about itself while the job starts.
 *
 * @param entries some bytes for each transport, by name
 */
public record RankAddress(String host, Map<String, byte[]> entries) {
    public byte[] encode() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeUTF(host);
            for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
                out.writeUTF(entry.getKey());
                out.writeInt(entry.getValue().length);
                out.write(entry.getValue());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    public static RankAddress decode(byte[] bytes) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
            String host = in.readUTF();
            Map<String, byte[]> entries = new LinkedHashMap<>();
            while (in.available() > 0) {
                String name = in.readUTF();
                int length = in.readInt();
                if (length < 0 || length > in.available()) {
                    throw new IOException("an entry of " + length + " B");
                }
                entries.put(name, in.readNBytes(length));
            }
            return new RankAddress(host, entries);
        } catch (IOException e) {
            throw new TuttiException("A rank's addresses are malformed: " + e, e);
        }
    }
}
