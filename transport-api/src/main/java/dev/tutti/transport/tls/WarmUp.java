package dev.tutti.transport.tls;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Has HotSpot compile the JDK's AES-GCM early, by encrypting zeros that go nowhere. Only its optimising compiler uses
 * the processor's instructions for it, which are some forty times as fast, and it starts on a method after thousands of
 * calls. A connection would take 30 MB and over a second to make that many.
 */
final class WarmUp {
    private static final int ROUNDS = 250;
    private static final int TAG = 16;
    private static final int NONCE = 12;

    private static boolean done;

    private final Cipher cipher;
    private final SecretKeySpec key = new SecretKeySpec(new byte[16], "AES");

    private WarmUp() throws GeneralSecurityException {
        cipher = Cipher.getInstance("AES/GCM/NoPadding");
    }

    static synchronized void run() {
        if (done) {
            return;
        }
        done = true;
        try {
            new WarmUp().exercise();
            var _ = TlsEngines.create(false, TlsChannel.MOST_PLAINTEXT);
            TlsEngines.create(true, TlsChannel.MOST_PLAINTEXT).beginHandshake();
        } catch (GeneralSecurityException | IOException _) {
            // The first connection fails in the same way, and reports it.
        }
    }

    private void exercise() throws GeneralSecurityException {
        ByteBuffer direct = ByteBuffer.allocateDirect(TlsChannel.MOST_PLAINTEXT + TAG);
        ByteBuffer heap = ByteBuffer.allocate(1024);
        for (int round = 0; round < ROUNDS; round++) {
            // The JDK cuts a direct buffer into pieces of 512 bytes, so this makes many calls of its inner methods.
            crypt(Cipher.ENCRYPT_MODE, 2 * round, direct, TlsChannel.MOST_PLAINTEXT);
            // These take the branches that real records do. Code that had not seen them would be discarded at the
            // first.
            int length = round % 2 == 0 ? 553 : 41;
            crypt(Cipher.ENCRYPT_MODE, 2 * round + 1, heap, length);
            crypt(Cipher.DECRYPT_MODE, 2 * round + 1, heap, length + TAG);
        }
    }

    /** Works in place and with a header, as TLS does. */
    private void crypt(int mode, int record, ByteBuffer bytes, int length) throws GeneralSecurityException {
        byte[] nonce = ByteBuffer.allocate(NONCE).putInt(record).array();
        cipher.init(mode, key, new GCMParameterSpec(Byte.SIZE * TAG, nonce));
        cipher.updateAAD(new byte[5]);
        cipher.doFinal(bytes.duplicate().limit(length), bytes.duplicate());
    }
}
