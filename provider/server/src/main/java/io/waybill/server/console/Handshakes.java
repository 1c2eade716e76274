package io.waybill.server.console;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import io.waybill.network.socket.Tls;
import java.security.SecureRandom;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLContextSpi;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLServerSocketFactory;
import javax.net.ssl.SSLSessionContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;

/** Gives each connection the message port's certificate, as its files are then. */
final class Handshakes extends HttpsConfigurator {
    private final Tls tls;
    private final boolean asksForCertificate;

    Handshakes(Tls tls, boolean asksForCertificate) {
        super(new SSLContext(new Renewing(tls), tls.current().getProvider(), "TLS") {});
        this.tls = tls;
        this.asksForCertificate = asksForCertificate;
    }

    @Override
    public void configure(HttpsParameters connection) {
        SSLParameters parameters = tls.current().getDefaultSSLParameters();
        parameters.setProtocols(Tls.protocols());
        // A probe has no certificate to show. The gate demands one of everything else.
        parameters.setWantClientAuth(asksForCertificate);
        connection.setSSLParameters(parameters);
    }

    /** The JDK's server keeps one context for good, so that one stands for whichever is current. */
    private static final class Renewing extends SSLContextSpi {
        private final Tls tls;

        Renewing(Tls tls) {
            this.tls = tls;
        }

        @Override
        protected SSLEngine engineCreateSSLEngine() {
            return tls.current().createSSLEngine();
        }

        @Override
        protected SSLEngine engineCreateSSLEngine(String host, int port) {
            return tls.current().createSSLEngine(host, port);
        }

        @Override
        protected SSLSocketFactory engineGetSocketFactory() {
            return tls.current().getSocketFactory();
        }

        @Override
        protected SSLServerSocketFactory engineGetServerSocketFactory() {
            return tls.current().getServerSocketFactory();
        }

        @Override
        protected SSLSessionContext engineGetServerSessionContext() {
            return tls.current().getServerSessionContext();
        }

        @Override
        protected SSLSessionContext engineGetClientSessionContext() {
            return tls.current().getClientSessionContext();
        }

        @Override
        protected void engineInit(KeyManager[] keys, TrustManager[] trust, SecureRandom random) {
            throw new UnsupportedOperationException("Its keys come from the settings.");
        }
    }
}
