package io.waybill.network;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** A self-signed certificate for 127.0.0.1 and its key, made by {@code keytool}, in each form that users have. */
@SuppressWarnings("ArrayRecordComponent")
public record Identity(Path pkcs12, String certificate, byte[] key) {
    public static final String PASSWORD = "store-secret";

    public static Identity generate(Path directory, String commonName, String algorithm) {
        Path file = directory.resolve(commonName + ".p12");
        List<String> command =
                new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/keytool", "-genkeypair"));
        command.addAll(
                List.of("-J-XX:TieredStopAtLevel=1", "-alias", "a", "-keyalg", algorithm, "-ext", "san=ip:127.0.0.1"));
        command.addAll(List.of(
                "-dname", "CN=" + commonName + ",O=Test", "-keystore", file.toString(), "-storepass", PASSWORD));
        try {
            assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
            KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
            return new Identity(
                    file,
                    pem("CERTIFICATE", store.getCertificate("a").getEncoded()),
                    store.getKey("a", PASSWORD.toCharArray()).getEncoded());
        } catch (IOException | GeneralSecurityException | InterruptedException failure) {
            throw new AssertionError(failure);
        }
    }

    String pkcs8() {
        return pem("PRIVATE KEY", key);
    }

    /** Returns the key as PKCS#1 or SEC 1, which is the last field of its PKCS#8 form. */
    String older(String algorithm) {
        int algorithmAt = 2 + lengthBytes(0) + 3;
        int fieldAt = algorithmAt + 2 + key[algorithmAt + 1];
        return pem(algorithm + " PRIVATE KEY", Arrays.copyOfRange(key, fieldAt + 2 + lengthBytes(fieldAt), key.length));
    }

    String encrypted() throws GeneralSecurityException, IOException {
        String scheme = "PBEWithSHA1AndDESede";
        Cipher cipher = Cipher.getInstance(scheme);
        cipher.init(
                Cipher.ENCRYPT_MODE,
                SecretKeyFactory.getInstance(scheme).generateSecret(new PBEKeySpec(PASSWORD.toCharArray())));
        return pem(
                "ENCRYPTED PRIVATE KEY",
                new EncryptedPrivateKeyInfo(cipher.getParameters(), cipher.doFinal(key)).getEncoded());
    }

    private int lengthBytes(int tagAt) {
        return key[tagAt + 1] < 0 ? key[tagAt + 1] & 0x7F : 0;
    }

    private static String pem(String label, byte[] der) {
        return "-----BEGIN " + label + "-----\r\n" + Base64.getMimeEncoder().encodeToString(der) + "\r\n-----END "
                + label + "-----\r\n";
    }
}
