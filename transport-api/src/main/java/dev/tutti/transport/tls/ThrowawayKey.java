package dev.tutti.transport.tls;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/**
 * A server's key, which exists only in memory. The JDK's TLS 1.3 has no handshake without a certificate, so this makes
 * one that holds the public key and vouches for nothing.
 */
final class ThrowawayKey extends X509ExtendedKeyManager {
    private static final String ALIAS = "tutti";

    // The tags of DER, which is written here since the JDK has no public API that makes a certificate.
    private static final int INTEGER = 0x02;
    private static final int BIT_STRING = 0x03;
    private static final int OBJECT_ID = 0x06;
    private static final int UTF8_STRING = 0x0c;
    private static final int UTC_TIME = 0x17;
    private static final int SEQUENCE = 0x30;
    private static final int SET = 0x31;

    private final PrivateKey key;
    private final X509Certificate certificate;

    ThrowawayKey() throws GeneralSecurityException {
        KeyPair pair = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
        key = pair.getPrivate();
        certificate = (X509Certificate) CertificateFactory.getInstance("X.509")
                .generateCertificate(
                        new ByteArrayInputStream(certificate(pair.getPublic().getEncoded())));
    }

    /** Returns a version 1 certificate (RFC 5280). Nobody checks its name, dates or signature, which is all zeros. */
    private static byte[] certificate(byte[] publicKey) {
        byte[] ed25519 = der(SEQUENCE, der(OBJECT_ID, new byte[] {43, 101, 112}));
        byte[] commonName = der(OBJECT_ID, new byte[] {85, 4, 3});
        byte[] name = der(SEQUENCE, der(SET, der(SEQUENCE, commonName, text(UTF8_STRING, ALIAS))));
        byte[] validity = der(SEQUENCE, text(UTC_TIME, "700101000000Z"), text(UTC_TIME, "491231235959Z"));
        byte[] serial = der(INTEGER, new byte[] {1});
        byte[] body = der(SEQUENCE, serial, ed25519, name, validity, name, publicKey);
        return der(SEQUENCE, body, ed25519, der(BIT_STRING, new byte[1 + 64]));
    }

    private static byte[] text(int tag, String text) {
        return der(tag, text.getBytes(StandardCharsets.US_ASCII));
    }

    /** Returns a value of at most 255 bytes. */
    private static byte[] der(int tag, byte[]... parts) {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        for (byte[] part : parts) {
            content.writeBytes(part);
        }
        ByteArrayOutputStream value = new ByteArrayOutputStream();
        value.write(tag);
        if (content.size() > 127) {
            value.write(0x81);
        }
        value.write(content.size());
        value.writeBytes(content.toByteArray());
        return value.toByteArray();
    }

    @Override
    public String chooseEngineServerAlias(String keyType, Principal[] issuers, SSLEngine engine) {
        return ALIAS;
    }

    @Override
    public X509Certificate[] getCertificateChain(String alias) {
        return new X509Certificate[] {certificate};
    }

    @Override
    public PrivateKey getPrivateKey(String alias) {
        return key;
    }

    // The JDK calls the rest only for clients and for SSLSockets.

    @Override
    public String @Nullable [] getServerAliases(String keyType, Principal[] issuers) {
        return null;
    }

    @Override
    public @Nullable String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
        return null;
    }

    @Override
    public String @Nullable [] getClientAliases(String keyType, Principal[] issuers) {
        return null;
    }

    @Override
    public @Nullable String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
        return null;
    }
}
