package dev.tutti.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.security.GeneralSecurityException;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 32, 62, 63, 64, 65, 200})
    void aProofIsTheJdksHmacForKeysOnEitherSideOfABlock(int letters) throws GeneralSecurityException {
        for (String text : new String[] {"k".repeat(letters), "é" + "k".repeat(letters)}) {
            byte[] challenge = Secret.challenge();
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(text.getBytes(UTF_8), "HmacSHA256"));
            mac.update(challenge);

            assertThat(new Secret(text).prove("purpose", challenge)).isEqualTo(mac.doFinal("purpose".getBytes(UTF_8)));
        }
    }

    @Test
    void anEmptySecretIsRefused() {
        assertThatIllegalArgumentException().isThrownBy(() -> new Secret(""));
    }
}
