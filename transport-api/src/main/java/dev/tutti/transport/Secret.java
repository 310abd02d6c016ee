package dev.tutti.transport;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HexFormat;

/** A job's secret. Ranks prove that they know it by signing each other's challenges; it never travels itself. */
public final class Secret {
    /** The length of a challenge and of a proof, in bytes. */
    public static final int LENGTH = 32;

    // HMAC-SHA256, as in RFC 2104. The JDK's Mac would first load four more providers: an eighth of a rank's start.
    private static final String HASH = "SHA-256";
    private static final int BLOCK = 64;
    private static final int INNER_PAD = 0x36;
    private static final int OUTER_PAD = 0x5c;

    private final byte[] key;

    /** Makes a secret from text that is not empty. */
    public Secret(String text) {
        if (text.isEmpty()) {
            throw new IllegalArgumentException("The secret is empty.");
        }
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        key = Arrays.copyOf(bytes.length > BLOCK ? newHash().digest(bytes) : bytes, BLOCK);
    }

    /** Returns the text of a new secret. */
    public static String generate() {
        return HexFormat.of().formatHex(challenge());
    }

    /** Returns bytes that nobody can predict. */
    public static byte[] challenge() {
        byte[] bytes = new byte[LENGTH];
        new SecureRandom().nextBytes(bytes);
        return bytes;
    }

    /** Signs a challenge. The purpose names the protocol and who speaks to whom, so no proof serves elsewhere. */
    public byte[] prove(String purpose, byte[] challenge) {
        MessageDigest inner = keyedHash(INNER_PAD);
        inner.update(challenge);
        return keyedHash(OUTER_PAD).digest(inner.digest(purpose.getBytes(StandardCharsets.UTF_8)));
    }

    /** Returns whether the proof is this secret's for that purpose and challenge. */
    public boolean accepts(String purpose, byte[] challenge, byte[] proof) {
        return MessageDigest.isEqual(prove(purpose, challenge), proof);
    }

    private MessageDigest keyedHash(int pad) {
        byte[] block = new byte[BLOCK];
        for (int i = 0; i < BLOCK; i++) {
            block[i] = (byte) (key[i] ^ pad);
        }
        MessageDigest hash = newHash();
        hash.update(block);
        return hash;
    }

    private static MessageDigest newHash() {
        try {
            return MessageDigest.getInstance(HASH);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has " + HASH, e);
        }
    }
}
