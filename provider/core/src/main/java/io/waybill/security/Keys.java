package io.waybill.security;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jose.util.Base64URL;
import java.text.ParseException;
import java.util.HexFormat;
import java.util.List;

/**
 * A queue manager's key: an ES256 pair that signs and an ECDH-ES pair that decrypts, under one id. As text it is a JWK
 * set in URL-safe Base64. A peer's has only the public halves.
 */
public final class Keys {
    private static final int ID_CHARACTERS = 12;

    final ECKey signing;
    final ECKey encryption;

    private Keys(ECKey signing, ECKey encryption) {
        this.signing = signing;
        this.encryption = encryption;
    }

    public static Keys generate() {
        try {
            ECKey signing = new ECKeyGenerator(Curve.P_256).generate();
            return new Keys(signing, new ECKeyGenerator(Curve.P_256).generate());
        } catch (JOSEException missing) {
            throw new IllegalStateException("This Java runtime cannot make P-256 keys.", missing);
        }
    }

    /** Reads what {@link #publicText} or {@link #privateText} wrote, or throws {@link IllegalArgumentException}. */
    public static Keys parse(String text) {
        try {
            List<JWK> pair = JWKSet.parse(new Base64URL(text).decodeToString()).getKeys();
            if (pair.size() == 2
                    && pair.stream()
                            .allMatch(key ->
                                    key instanceof ECKey ec && ec.getCurve().equals(Curve.P_256))) {
                return new Keys(pair.get(0).toECKey(), pair.get(1).toECKey());
            }
        } catch (ParseException | RuntimeException mangled) {
            // Reported below, without the text.
        }
        throw new IllegalArgumentException(
                "It is not a whole key. Copy it from 'key list' at the queue manager that it belongs to.");
    }

    /** Returns the start of the signing key's thumbprint, in hexadecimal. */
    public String id() {
        try {
            return HexFormat.of()
                    .formatHex(signing.computeThumbprint().decode())
                    .substring(0, ID_CHARACTERS);
        } catch (JOSEException missing) {
            throw new IllegalStateException("This Java runtime cannot compute SHA-256.", missing);
        }
    }

    public String publicText() {
        return text(true);
    }

    public String privateText() {
        return text(false);
    }

    private String text(boolean publicOnly) {
        return Base64URL.encode(new JWKSet(List.of(signing, encryption)).toString(publicOnly))
                .toString();
    }
}
