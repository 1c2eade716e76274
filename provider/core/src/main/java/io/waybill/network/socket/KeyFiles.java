package io.waybill.network.socket;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.UnrecoverableKeyException;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Reads the PEM or PKCS#12 files that the TLS settings name. A failure is a refusal that names the file. */
final class KeyFiles {
    private static final int LONGEST_BYTES = 4 << 20;
    private static final char[] IN_MEMORY = "unused".toCharArray();

    private interface Parser<T> {
        T parse(byte[] content) throws GeneralSecurityException, IOException;
    }

    private final Settings settings;
    private final Tls.Sources sources;

    KeyFiles(Settings settings, Tls.Sources sources) {
        this.sources = sources;
        this.settings = settings;
    }

    /** Returns this end's identity, or null if it has none. */
    KeyManager @Nullable [] keyManagers() {
        if (settings.get(sources.certificate()).isEmpty()) {
            if (!settings.get(sources.key()).isEmpty()) {
                throw new Refusal(
                        ErrorCode.BAD_SETTING,
                        "The setting '" + sources.key().key() + "' needs '"
                                + sources.certificate().key() + "' beside it.");
            }
            return null;
        }
        char[] password = settings.get(Setting.TLS_PASSWORD).toCharArray();
        return read(sources.certificate(), content -> {
            boolean pem = Pem.isPem(content);
            KeyStore store = pem ? identity(new Pem(content).certificates(), password) : pkcs12(content, password);
            boolean hasKey = false;
            for (String alias : Collections.list(store.aliases())) {
                hasKey |= store.isKeyEntry(alias);
            }
            if (!hasKey) {
                throw new GeneralSecurityException("it holds no private key");
            }
            KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            factory.init(store, pem ? IN_MEMORY : password);
            return factory.getKeyManagers();
        });
    }

    /** Returns whom this end trusts, or null for the Java runtime's own authorities. */
    TrustManager @Nullable [] trustManagers() {
        if (settings.get(sources.trust()).isEmpty()) {
            return null;
        }
        char[] password = settings.get(Setting.TLS_TRUST_PASSWORD).toCharArray();
        return read(sources.trust(), content -> {
            KeyStore store = Pem.isPem(content) ? trusting(new Pem(content).certificates()) : pkcs12(content, password);
            if (store.size() == 0) {
                throw new GeneralSecurityException("it holds no certificate that is marked as trusted; use PEM");
            }
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init(store);
            return factory.getTrustManagers();
        });
    }

    /** Returns when the first certificate of this end's chain expires. */
    Instant expiry() {
        char[] password = settings.get(Setting.TLS_PASSWORD).toCharArray();
        return read(sources.certificate(), content -> {
            List<Certificate> chain =
                    Pem.isPem(content) ? new Pem(content).certificates() : chains(pkcs12(content, password));
            return chain.stream()
                    .map(certificate ->
                            ((X509Certificate) certificate).getNotAfter().toInstant())
                    .min(Comparator.naturalOrder())
                    .orElseThrow(() -> new GeneralSecurityException("it holds no certificate"));
        });
    }

    private static List<Certificate> chains(KeyStore store) throws GeneralSecurityException {
        List<Certificate> chains = new ArrayList<>();
        for (String alias : Collections.list(store.aliases())) {
            Certificate[] chain = store.getCertificateChain(alias);
            if (chain != null) {
                Collections.addAll(chains, chain);
            }
        }
        return chains;
    }

    private KeyStore identity(List<Certificate> chain, char[] password) throws GeneralSecurityException, IOException {
        Setting<String> file = settings.get(sources.key()).isEmpty() ? sources.certificate() : sources.key();
        PrivateKey key = read(
                file,
                content -> new Pem(content)
                        .privateKey(
                                chain.get(0).getPublicKey(),
                                password,
                                sources.key().key()));
        KeyStore store = emptyStore();
        store.setKeyEntry("identity", key, IN_MEMORY, chain.toArray(new Certificate[0]));
        return store;
    }

    private static KeyStore trusting(List<Certificate> authorities) throws GeneralSecurityException, IOException {
        KeyStore store = emptyStore();
        for (Certificate authority : authorities) {
            store.setCertificateEntry("authority" + store.size(), authority);
        }
        return store;
    }

    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        return store;
    }

    private static KeyStore pkcs12(byte[] content, char[] password) throws GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        try {
            store.load(new ByteArrayInputStream(content), password);
        } catch (IOException failure) {
            boolean wrongPassword = failure.getCause() instanceof UnrecoverableKeyException;
            throw new GeneralSecurityException(
                    wrongPassword ? "its password is missing or wrong" : "it is neither PEM nor PKCS#12", failure);
        }
        return store;
    }

    private <T> T read(Setting<String> setting, Parser<T> parser) {
        String path = settings.get(setting);
        try (InputStream in = Files.newInputStream(Path.of(path))) {
            return parser.parse(in.readNBytes(LONGEST_BYTES));
        } catch (GeneralSecurityException | IOException | IllegalArgumentException failure) {
            String why = failure instanceof FileSystemException
                    ? "it cannot be read (" + failure.getClass().getSimpleName() + ")"
                    : Text.printable(String.valueOf(failure.getMessage()));
            throw new Refusal(
                    ErrorCode.BAD_SETTING,
                    "The file " + Text.quote(path) + " of the setting '" + setting.key() + "' is of no use: " + why
                            + ".",
                    failure);
        }
    }
}
