package io.waybill.security;

import io.waybill.error.Text;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** A salted, slow hash of a password, written {@code pbkdf2-sha256:ITERATIONS:SALT:HASH} in URL-safe Base64. */
public final class PasswordHash {
    private static final String SCHEME = "pbkdf2-sha256:";
    private static final int ITERATIONS = 600_000;
    private static final int MOST_ITERATIONS = 10_000_000;
    private static final int SALT_BYTES = 16;
    private static final int HASH_BYTES = 32;

    private final int iterations;
    private final byte[] salt;
    private final byte[] hash;

    private PasswordHash(int iterations, byte[] salt, byte[] hash) {
        this.iterations = iterations;
        this.salt = salt;
        this.hash = hash;
    }

    /** Returns a newly salted hash of {@code password}, as a value for {@code user.NAME.password}. */
    public static String create(String password) {
        byte[] salt = new byte[SALT_BYTES];
        new SecureRandom().nextBytes(salt);
        Base64.Encoder base64 = Base64.getUrlEncoder().withoutPadding();
        return SCHEME + ITERATIONS + ":" + base64.encodeToString(salt) + ":"
                + base64.encodeToString(derive(password, salt, ITERATIONS));
    }

    /** In any letter case, so that a mangled hash is an error and never becomes the password. */
    public static boolean isHash(String value) {
        return value.strip().regionMatches(true, 0, SCHEME, 0, SCHEME.length());
    }

    static PasswordHash parse(String key, String value) {
        String[] parts = value.strip().substring(SCHEME.length()).split(":", -1);
        if (parts.length != 3) {
            throw damaged(key);
        }
        PasswordHash parsed;
        try {
            Base64.Decoder base64 = Base64.getUrlDecoder();
            parsed = new PasswordHash(Integer.parseInt(parts[0]), base64.decode(parts[1]), base64.decode(parts[2]));
        } catch (IllegalArgumentException malformed) {
            throw damaged(key);
        }
        if (parsed.iterations < 1
                || parsed.iterations > MOST_ITERATIONS
                || parsed.salt.length < SALT_BYTES
                || parsed.hash.length != HASH_BYTES) {
            throw damaged(key);
        }
        return parsed;
    }

    boolean matches(String password) {
        return MessageDigest.isEqual(hash, derive(password, salt, iterations));
    }

    int iterations() {
        return iterations;
    }

    /** Takes as long as checking {@code password} against a hash of so many iterations. */
    static void spend(String password, int iterations) {
        if (iterations > 0) {
            derive(password, new byte[SALT_BYTES], iterations);
        }
    }

    private static byte[] derive(String password, byte[] salt, int iterations) {
        try {
            return SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                    .generateSecret(new PBEKeySpec(password.toCharArray(), salt, iterations, HASH_BYTES * Byte.SIZE))
                    .getEncoded();
        } catch (GeneralSecurityException missing) {
            throw new IllegalStateException("This Java runtime cannot compute PBKDF2 with HMAC-SHA-256.", missing);
        }
    }

    private static IllegalArgumentException damaged(String key) {
        return new IllegalArgumentException("The setting " + Text.quote(key) + " is not a whole hash of the form "
                + SCHEME + "ITERATIONS:SALT:HASH. Set the password again with 'user add'.");
    }
}
