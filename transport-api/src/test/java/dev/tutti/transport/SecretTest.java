package dev.tutti.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.security.GeneralSecurityException;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretTest {
    /** A key longer than 64 bytes is hashed first. */
    @ParameterizedTest
    @ValueSource(ints = {2, 32, 63, 64, 65, 300})
    void aProofIsTheJdksHmacOfTheChallengeAndThePurpose(int bytes) throws GeneralSecurityException {
        String text = "é" + "k".repeat(bytes - 2);
        byte[] challenge = Secret.challenge();
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(text.getBytes(UTF_8), "HmacSHA256"));
        mac.update(challenge);

        assertThat(new Secret(text).prove("purpose", challenge)).isEqualTo(mac.doFinal("purpose".getBytes(UTF_8)));
    }
}
