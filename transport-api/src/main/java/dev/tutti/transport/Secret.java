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

    // A proof is the HMAC-SHA256 of RFC 2104. To find its own, javax.crypto.Mac starts four more security providers
    // and reads the policy files, which would be the longest step of each rank's start.
    private static final int BLOCK = 64;
    private static final byte INNER_PAD = 0x36;
    private static final byte OUTER_PAD = 0x5c;

    private final byte[] key;

    /** Makes a secret from text that is not empty. */
    public Secret(String text) {
        if (text.isEmpty()) {
            throw new IllegalArgumentException("A secret cannot be empty.");
        }
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        key = Arrays.copyOf(bytes.length > BLOCK ? sha256().digest(bytes) : bytes, BLOCK);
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
        MessageDigest inner = keyed(INNER_PAD);
        inner.update(challenge);
        return keyed(OUTER_PAD).digest(inner.digest(purpose.getBytes(StandardCharsets.UTF_8)));
    }

    /** Returns whether the proof is this secret's for that purpose and challenge. */
    public boolean accepts(String purpose, byte[] challenge, byte[] proof) {
        return MessageDigest.isEqual(prove(purpose, challenge), proof);
    }

    private MessageDigest keyed(byte pad) {
        MessageDigest digest = sha256();
        for (byte each : key) {
            digest.update((byte) (each ^ pad));
        }
        return digest;
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }
}
