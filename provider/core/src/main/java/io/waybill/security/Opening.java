package io.waybill.security;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWEAlgorithm;
import com.nimbusds.jose.JWEHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.ECDHDecrypter;
import com.nimbusds.jose.crypto.ECDSAVerifier;
import com.nimbusds.jose.crypto.impl.AAD;
import com.nimbusds.jose.util.Base64URL;
import io.waybill.MessageClass;
import io.waybill.error.Text;
import io.waybill.message.Requests;
import java.security.MessageDigest;
import java.text.ParseException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decrypts and verifies what {@link Sealing} made, a piece at a time. */
public final class Opening {
    /** Why a message cannot be accepted. */
    public record Flaw(MessageClass outcome, String reason) {}

    private static final int JWE_PARTS = 5;

    private final List<Keys> own;
    private final List<String> ciphers;
    private final MessageDigest digest = Sealing.sha256();
    private final List<String> wrappings = new ArrayList<>();
    private int pieces;
    private @Nullable Flaw undecrypted;

    public Opening(List<Keys> own, List<String> ciphers) {
        this.own = own;
        this.ciphers = ciphers;
    }

    /** Returns the next piece in clear, or as it came if it cannot be decrypted. */
    public byte[] piece(byte[] bytes, @Nullable String wrapping) {
        digest.update(bytes);
        pieces++;
        if (wrapping == null) {
            return bytes;
        }
        wrappings.add(wrapping);
        try {
            return undecrypted == null ? decrypt(bytes, wrapping.split("\\.", -1)) : bytes;
        } catch (ParseException | JOSEException | RuntimeException garbled) {
            undecrypted = new Flaw(MessageClass.NACK_BAD_ENCRYPTION, "The body could not be decrypted.");
            return bytes;
        }
    }

    private byte[] decrypt(byte[] bytes, String[] parts) throws ParseException, JOSEException {
        JWEHeader header = JWEHeader.parse(new Base64URL(parts[0]));
        String cipher = header.getEncryptionMethod().getName();
        Keys key = withId(own, header.getKeyID());
        if (!ciphers.contains(cipher)
                || !header.getAlgorithm().equals(JWEAlgorithm.ECDH_ES)
                || header.getCompressionAlgorithm() != null) {
            undecrypted = new Flaw(
                    MessageClass.NACK_UNSUPPORTED_CRYPTO_PROVIDER,
                    "The destination accepts only the ciphers " + ciphers + ", and not " + Text.quote(cipher) + ".");
        } else if (key == null) {
            undecrypted = new Flaw(
                    MessageClass.NACK_BAD_ENCRYPTION,
                    "The body is encrypted for the key " + Text.quote(String.valueOf(header.getKeyID()))
                            + ", which the destination does not have.");
        } else {
            return new ECDHDecrypter(key.encryption)
                    .decrypt(
                            header,
                            null,
                            new Base64URL(parts[2]),
                            Base64URL.encode(bytes),
                            new Base64URL(parts[JWE_PARTS - 1]),
                            AAD.compute(header));
        }
        return bytes;
    }

    /** Returns what is wrong with the message whose pieces have all passed, or null. */
    public @Nullable Flaw finish(Requests requests, byte[] statement, List<String> signatures, List<Keys> trusted) {
        if (requests.authLevel() != 0
                && !isSigned(Sealing.payload(digest, wrappings, statement), signatures, trusted)) {
            return new Flaw(
                    MessageClass.NACK_BAD_SIGNATURE,
                    trusted.isEmpty()
                            ? "The destination trusts no key of the source."
                            : "The message was altered on its way, or was not signed with a key that the destination trusts.");
        }
        if (undecrypted == null && wrappings.size() != (requests.privLevel() == 0 ? 0 : pieces)) {
            return new Flaw(MessageClass.NACK_BAD_ENCRYPTION, "The body was not encrypted as the message says.");
        }
        return undecrypted;
    }

    /** Each trusted key is tried once, however many signatures name it. */
    private static boolean isSigned(Payload payload, List<String> signatures, List<Keys> trusted) {
        List<Keys> untried = new ArrayList<>(trusted);
        try {
            for (String text : signatures) {
                JWSObject signature = JWSObject.parse(text, payload);
                Keys key = withId(untried, signature.getHeader().getKeyID());
                if (key != null && untried.remove(key) && signature.verify(new ECDSAVerifier(key.signing))) {
                    return true;
                }
            }
            return false;
        } catch (ParseException | JOSEException | RuntimeException garbled) {
            return false;
        }
    }

    private static @Nullable Keys withId(List<Keys> keys, @Nullable String id) {
        return keys.stream().filter(key -> key.id().equals(id)).findAny().orElse(null);
    }
}
