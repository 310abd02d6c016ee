package dev.tutti.transport.tls;

import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedTrustManager;
import org.jspecify.annotations.Nullable;

/** Makes the engines of {@link TlsChannel}s. They use none of the JVM's key stores, trust stores or default context. */
final class TlsEngines {
    private static final String PROTOCOL = "TLSv1.3";

    // Each is made on first use, since making a key takes a cold JVM tens of milliseconds.
    private static @Nullable SSLContext clients;
    private static @Nullable SSLContext servers;

    private TlsEngines() {}

    static SSLEngine create(boolean client, int recordBytes) throws GeneralSecurityException {
        SSLEngine engine = context(client).createSSLEngine();
        engine.setUseClientMode(client);
        SSLParameters parameters = new SSLParameters(new String[] {"TLS_AES_128_GCM_SHA256"}, new String[] {PROTOCOL});
        // These two share their arithmetic, so there is the least code to load and compile.
        parameters.setNamedGroups(new String[] {"x25519"});
        parameters.setSignatureSchemes(new String[] {"ed25519"});
        parameters.setMaximumPacketSize(recordBytes);
        engine.setSSLParameters(parameters);
        return engine;
    }

    private static synchronized SSLContext context(boolean client) throws GeneralSecurityException {
        if (client) {
            clients = clients == null ? newContext() : clients;
            return clients;
        }
        servers = servers == null ? newContext(new ThrowawayKey()) : servers;
        return servers;
    }

    private static SSLContext newContext(KeyManager... keys) throws GeneralSecurityException {
        // A provider that the program has installed may not export keying material.
        SSLContext context = SSLContext.getInstance(PROTOCOL, "SunJSSE");
        context.init(keys, new TrustManager[] {new AnyCertificate()}, null);
        // No session is resumed, so none is kept. The JDK issues no tickets that would last longer than a week.
        context.getClientSessionContext().setSessionCacheSize(1);
        context.getServerSessionContext().setSessionCacheSize(1);
        context.getServerSessionContext().setSessionTimeout(Integer.MAX_VALUE);
        return context;
    }

    /** Accepts every certificate. The peer is known by its proof of the secret, over {@link TlsChannel#binding}. */
    private static final class AnyCertificate extends X509ExtendedTrustManager {
        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type) {}

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine) {}

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket) {}

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type) {}

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
