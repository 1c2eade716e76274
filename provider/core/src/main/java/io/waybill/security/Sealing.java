package io.waybill.security;

import com.nimbusds.jose.EncryptionMethod;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWEAlgorithm;
import com.nimbusds.jose.JWEHeader;
import com.nimbusds.jose.JWEObject;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.ECDHEncrypter;
import com.nimbusds.jose.crypto.ECDSASigner;
import io.waybill.codec.Encoder;
import io.waybill.message.Seal;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Encrypts and signs one message, a piece of its body at a time. */
public final class Sealing {
    /** The ciphers, by their names in JWE. */
    public static final List<String> CIPHERS = List.of("A128GCM", "A256GCM");

    private static final int BODY_AES = 5;

    private final @Nullable Keys recipient;
    private final String cipher;
    private final MessageDigest digest = sha256();
    private final List<String> wrappings = new ArrayList<>();

    /** Begins a message that is private to {@code recipient}, or if that is null, only signed. */
    public Sealing(@Nullable Keys recipient, int privLevel) {
        this.recipient = recipient;
        this.cipher = CIPHERS.get(privLevel == BODY_AES ? 1 : 0);
    }

    /** Returns the next piece as it travels, which is as long as the clear one. */
    public byte[] piece(byte[] clear) {
        byte[] sent = recipient == null ? clear : encrypt(recipient, clear);
        digest.update(sent);
        return sent;
    }

    public @Nullable String lastWrapping() {
        return wrappings.isEmpty() ? null : wrappings.get(wrappings.size() - 1);
    }

    /** Signs the body and {@code statement} with each key, so that a peer who trusts any of them accepts it. */
    public Seal finish(byte[] statement, List<Keys> signers) {
        Payload payload = payload(digest, wrappings, statement);
        List<String> signatures = new ArrayList<>();
        for (Keys signer : signers) {
            JWSObject signature = new JWSObject(
                    new JWSHeader.Builder(JWSAlgorithm.ES256).keyID(signer.id()).build(), payload);
            try {
                signature.sign(new ECDSASigner(signer.signing));
            } catch (JOSEException missing) {
                throw new IllegalStateException("This Java runtime cannot sign with ES256.", missing);
            }
            signatures.add(signature.serialize(true));
        }
        return new Seal(wrappings, signatures);
    }

    private byte[] encrypt(Keys to, byte[] clear) {
        JWEObject sealed = new JWEObject(
                new JWEHeader.Builder(JWEAlgorithm.ECDH_ES, EncryptionMethod.parse(cipher))
                        .keyID(to.id())
                        .build(),
                new Payload(clear));
        try {
            sealed.encrypt(new ECDHEncrypter(to.encryption));
        } catch (JOSEException missing) {
            throw new IllegalStateException("This Java runtime cannot encrypt with " + cipher + ".", missing);
        }
        wrappings.add(sealed.getHeader().toBase64URL() + ".." + sealed.getIV() + ".." + sealed.getAuthTag());
        return sealed.getCipherText().decode();
    }

    /** The ciphertext is signed, since a digest of the clear text would let a relay test its guesses. */
    static Payload payload(MessageDigest body, List<String> wrappings, byte[] statement) {
        Encoder signed =
                new Encoder(128).putBytes(body.digest()).putList(wrappings, (text, out) -> out.putString(text));
        return new Payload(sha256().digest(signed.putBytes(statement).toByteArray()));
    }

    static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException missing) {
            throw new IllegalStateException("This Java runtime cannot compute SHA-256.", missing);
        }
    }
}
