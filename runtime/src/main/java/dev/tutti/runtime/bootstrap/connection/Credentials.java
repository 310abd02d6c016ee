package dev.tutti.runtime.bootstrap.connection;

import dev.tutti.transport.Secret;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * What a process proves itself with at the rendezvous, and whether it encrypts there.
 *
 * <p>An impostor at a coordinator's address gets a rank's proof, and can test guesses of the secret against it. So
 * under TLS a short secret is first stretched, which makes each guess slow.
 */
public final class Credentials {
    /** Random text of this length cannot be guessed, even if it is hexadecimal. */
    public static final int LONG_SECRET = 32;

    private final String text;
    private final Secret secret;
    private final boolean encrypts;
    private @Nullable Secret stretched;

    public Credentials(String text, boolean encrypts) {
        this.text = text;
        this.encrypts = encrypts;
        secret = new Secret(text);
    }

    public String text() {
        return text;
    }

    /** Returns whether it asks for TLS on connections to other hosts. */
    public boolean encrypts() {
        return encrypts;
    }

    public boolean isShort() {
        return text.length() < LONG_SECRET;
    }

    /** Returns what signs the proofs on a connection. For TLS the first call may take a second. */
    public Secret secret(boolean underTls) {
        return underTls && isShort() ? stretched() : secret;
    }

    private synchronized Secret stretched() {
        if (stretched == null) {
            stretched = new Secret(Stretching.of(text));
        }
        return stretched;
    }

    /** A class of its own, so that a job on one host does not load what it names. */
    private static final class Stretching {
        private static final int ITERATIONS = 600_000;

        /** An impostor would choose a coordinator's salt, and with salts of their own strangers could stall it. */
        private static final byte[] SALT = "tutti rendezvous".getBytes(StandardCharsets.US_ASCII);

        static String of(String text) {
            PBEKeySpec work = new PBEKeySpec(text.toCharArray(), SALT, ITERATIONS, Byte.SIZE * Secret.LENGTH);
            try {
                return HexFormat.of()
                        .formatHex(SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                                .generateSecret(work)
                                .getEncoded());
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException("Cannot stretch a short secret. Give one of 32 characters or more.", e);
            }
        }
    }
}
