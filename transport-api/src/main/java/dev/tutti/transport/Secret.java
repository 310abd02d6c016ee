package dev.tutti.transport;

import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** A job's secret. Ranks prove that they know it by signing each other's challenges; it never travels itself. */
public final class Secret {
    /** The length of a challenge and of a proof, in bytes. */
    public static final int LENGTH = 32;

    private static final String ALGORITHM = "HmacSHA256";

    private final SecretKeySpec key;

    /** Makes a secret from text that is not empty. */
    public Secret(String text) {
        key = new SecretKeySpec(text.getBytes(StandardCharsets.UTF_8), ALGORITHM);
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
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(key);
            mac.update(challenge);
            return mac.doFinal(purpose.getBytes(StandardCharsets.UTF_8));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has " + ALGORITHM, e);
        }
    }

    /** Returns whether the proof is this secret's for that purpose and challenge. */
    public boolean accepts(String purpose, byte[] challenge, byte[] proof) {
        return MessageDigest.isEqual(prove(purpose, challenge), proof);
    }
}
