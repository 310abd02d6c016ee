package dev.tutti.transport.tls;

import java.io.IOException;
import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Has HotSpot compile the JDK's AES-GCM early. Only its optimising compiler uses the processor's instructions for it,
 * which are some fifty times as fast, and it starts on a method after thousands of calls. Whole records would take 30 MB
 * and over a second to make that many. Single blocks of zeros, which go nowhere, take some 20 ms.
 */
final class WarmUp {
    private static final int BLOCK = 16;
    private static final int BLOCKS = 20_000;

    private static boolean done;

    private WarmUp() {}

    static synchronized void run() {
        if (done) {
            return;
        }
        done = true;
        try {
            encryptBlocks();
            var _ = TlsEngines.create(false, TlsChannel.MOST_PLAINTEXT);
            TlsEngines.create(true, TlsChannel.MOST_PLAINTEXT).beginHandshake();
        } catch (GeneralSecurityException | IOException _) {
            // The first connection fails in the same way, and reports it.
        }
    }

    private static void encryptBlocks() throws GeneralSecurityException {
        byte[] zeros = new byte[BLOCK];
        byte[] output = new byte[2 * BLOCK];
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(
                Cipher.ENCRYPT_MODE,
                new SecretKeySpec(zeros, "AES"),
                new GCMParameterSpec(Byte.SIZE * BLOCK, new byte[12]));
        for (int i = 0; i < BLOCKS; i++) {
            cipher.update(zeros, 0, BLOCK, output, 0);
        }
    }
}
