package io.waybill.security;

import io.waybill.error.Text;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * One user's password. Once it is known, from the settings or from a login that matched the slow hash, it is remembered
 * as an HMAC under a random key, which is quick to check.
 */
public final class Password {
    private static final String HMAC = "HmacSHA256";

    private final SecretKeySpec fingerprintKey;
    private final @Nullable PasswordHash hash;
    private volatile byte[] known = new byte[0];

    private Password(@Nullable PasswordHash hash) {
        byte[] key = new byte[32];
        new SecureRandom().nextBytes(key);
        this.fingerprintKey = new SecretKeySpec(key, HMAC);
        this.hash = hash;
    }

    public static Password of(String key, String value) {
        if (value.isEmpty()) {
            throw new IllegalArgumentException("The setting " + Text.quote(key) + " is empty. Give a password.");
        }
        if (PasswordHash.isHash(value)) {
            return new Password(PasswordHash.parse(key, value));
        }
        Password plain = new Password(null);
        plain.known = plain.fingerprint(value);
        return plain;
    }

    /** Returns a password that nothing matches. */
    public static Password none() {
        return new Password(null);
    }

    boolean isNone() {
        return hash == null && known.length == 0;
    }

    boolean isKnownToBe(String offered) {
        return MessageDigest.isEqual(fingerprint(offered), known);
    }

    boolean matches(String offered) {
        if (isKnownToBe(offered)) {
            return true;
        }
        if (hash == null || !hash.matches(offered)) {
            return false;
        }
        known = fingerprint(offered);
        return true;
    }

    /** Returns the iterations that a wrong guess costs. */
    int cost() {
        return hash == null ? 0 : hash.iterations();
    }

    private byte[] fingerprint(String password) {
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(fingerprintKey);
            return mac.doFinal(password.getBytes(StandardCharsets.UTF_8));
        } catch (GeneralSecurityException missing) {
            throw new IllegalStateException("This Java runtime cannot compute HMAC-SHA-256.", missing);
        }
    }
}
