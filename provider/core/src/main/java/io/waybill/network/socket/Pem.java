package io.waybill.network.socket;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.interfaces.RSAKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** The certificates and the private key in a PEM file. Java 17 reads neither a mixed file nor a key. */
final class Pem {
    private static final Pattern BLOCK = Pattern.compile("-----BEGIN ([A-Z ]+)-----(.*?)-----END", Pattern.DOTALL);
    private static final String OLD_CIPHER =
            "its key is encrypted in a way that Java cannot read; convert it with 'openssl pkcs8 -topk8 -v2 aes256'";
    private static final int INTEGER = 0x02;
    private static final int OCTET_STRING = 0x04;
    private static final int SEQUENCE = 0x30;

    private final String text;

    Pem(byte[] content) {
        // Without its zero bytes, UTF-16 of this alphabet is ASCII.
        text = new String(content, StandardCharsets.ISO_8859_1).replace("\0", "");
    }

    static boolean isPem(byte[] content) {
        return new Pem(content).text.contains("-----BEGIN ");
    }

    List<Certificate> certificates() throws GeneralSecurityException {
        CertificateFactory factory = CertificateFactory.getInstance("X.509");
        List<Certificate> certificates = new ArrayList<>();
        for (Matcher block = BLOCK.matcher(text); block.find(); ) {
            if (block.group(1).equals("CERTIFICATE")) {
                certificates.add(factory.generateCertificate(new ByteArrayInputStream(decode(block))));
            }
        }
        if (certificates.isEmpty()) {
            throw new GeneralSecurityException("it holds no certificate");
        }
        return certificates;
    }

    /** Returns the private half of {@code certified}, from PKCS#8 or from OpenSSL's older RSA and EC forms. */
    PrivateKey privateKey(PublicKey certified, char[] password, String keySetting) throws GeneralSecurityException {
        for (Matcher block = BLOCK.matcher(text); block.find(); ) {
            if (block.group(2).contains("Proc-Type")) {
                throw new GeneralSecurityException(OLD_CIPHER);
            }
            if (block.group(1).endsWith("PRIVATE KEY")) {
                PKCS8EncodedKeySpec encoded = switch (block.group(1)) {
                    case "PRIVATE KEY" -> new PKCS8EncodedKeySpec(decode(block));
                    case "ENCRYPTED PRIVATE KEY" -> decrypt(decode(block), password);
                    default -> wrap(decode(block), certified);
                };
                return matching(encoded, certified);
            }
        }
        throw new GeneralSecurityException(
                "it holds no private key; name the key's file in the setting '" + keySetting + "'");
    }

    private static byte[] decode(Matcher block) {
        return Base64.getMimeDecoder().decode(block.group(2));
    }

    private static PKCS8EncodedKeySpec decrypt(byte[] der, char[] password) throws GeneralSecurityException {
        EncryptedPrivateKeyInfo encrypted;
        try {
            encrypted = new EncryptedPrivateKeyInfo(der);
        } catch (IOException unsupported) {
            throw new GeneralSecurityException(OLD_CIPHER, unsupported);
        }
        // Java 17 names PBES2's cipher only in the text of its parameters.
        String name = encrypted.getAlgName().startsWith("PBEWith")
                ? encrypted.getAlgName()
                : encrypted.getAlgParameters().toString();
        Cipher cipher = Cipher.getInstance(name);
        try {
            cipher.init(
                    Cipher.DECRYPT_MODE,
                    SecretKeyFactory.getInstance(name).generateSecret(new PBEKeySpec(password)),
                    encrypted.getAlgParameters());
            return encrypted.getKeySpec(cipher);
        } catch (GeneralSecurityException failure) {
            throw new GeneralSecurityException("its password is missing or wrong", failure);
        }
    }

    /** PKCS#8 is the older form behind the identifier of its algorithm, with which the public key begins too. */
    private static PKCS8EncodedKeySpec wrap(byte[] older, PublicKey certified) {
        byte[] publicKey = certified.getEncoded();
        int start = 2 + (publicKey[1] < 0 ? publicKey[1] & 0x7F : 0);
        ByteArrayOutputStream fields = new ByteArrayOutputStream();
        fields.writeBytes(new byte[] {INTEGER, 1, 0});
        fields.write(publicKey, start, 2 + publicKey[start + 1]);
        fields.writeBytes(tagged(OCTET_STRING, older));
        return new PKCS8EncodedKeySpec(tagged(SEQUENCE, fields.toByteArray()));
    }

    private static byte[] tagged(int tag, byte[] content) {
        ByteArrayOutputStream value = new ByteArrayOutputStream();
        value.write(tag);
        if (content.length > 0xFF) {
            value.write(0x82);
            value.write(content.length >> 8);
        } else if (content.length > 0x7F) {
            value.write(0x81);
        }
        value.write(content.length);
        value.writeBytes(content);
        return value.toByteArray();
    }

    /** Checks the pair, because a renewal replaces the two files one after the other. */
    private static PrivateKey matching(PKCS8EncodedKeySpec encoded, PublicKey certified)
            throws GeneralSecurityException {
        String mismatch = "its key does not belong to the first certificate";
        String family = certified.getAlgorithm();
        Signature signature = Signature.getInstance(
                certified instanceof RSAKey ? "SHA256withRSA" : family.equals("EC") ? "SHA256withECDSA" : family);
        try {
            PrivateKey key = KeyFactory.getInstance(family).generatePrivate(encoded);
            signature.initSign(key);
            signature.update(certified.getEncoded());
            byte[] signed = signature.sign();
            signature.initVerify(certified);
            signature.update(certified.getEncoded());
            if (signature.verify(signed)) {
                return key;
            }
        } catch (GeneralSecurityException failure) {
            throw new GeneralSecurityException(mismatch, failure);
        }
        throw new GeneralSecurityException(mismatch);
    }
}
