package io.waybill.server.console;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsExchange;
import io.waybill.error.Text;
import io.waybill.server.configuration.ConsoleSettings;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import javax.net.ssl.SSLPeerUnverifiedException;

/**
 * Keeps other web pages out. The first defence lies elsewhere: a session is a token that only the console's own origin
 * can read, and no cookie, so a browser adds nothing to another page's request.
 */
record Gate(ConsoleSettings settings) {
    private static final Pattern NUMERIC_ADDRESS = Pattern.compile("(\\d{1,3}\\.){3}\\d{1,3}|\\[[0-9a-f:.]+]");
    private static final Map<String, String> HEADERS = Map.of(
            "Content-Security-Policy",
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
                    + "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
            "X-Frame-Options",
            "DENY",
            "X-Content-Type-Options",
            "nosniff",
            "Cross-Origin-Opener-Policy",
            "same-origin",
            "Cross-Origin-Resource-Policy",
            "same-origin",
            "Referrer-Policy",
            "same-origin",
            "Cache-Control",
            "no-store");

    static void protect(Headers response) {
        HEADERS.forEach(response::set);
    }

    /** Refuses a request that lacks a certificate, or came by a name that anybody could have pointed at this address. */
    void admit(HttpExchange exchange) {
        if (exchange instanceof HttpsExchange secure) {
            // The browser has checked the name against the certificate.
            if (settings.needsCertificate() && !isCertified(secure)) {
                throw new Rejection(403, "This server needs a client certificate that its 'tlsTrust' vouches for.");
            }
            return;
        }
        String host = withoutPort(header(exchange, "Host"));
        if (!NUMERIC_ADDRESS.matcher(host).matches() && !settings.hosts().contains(host)) {
            throw new Rejection(
                    403,
                    "This server does not go by the name " + Text.quote(host)
                            + ". If it should, add that to the setting 'consoleHosts'.");
        }
    }

    /** Refuses what a browser sent for another origin's page. Only a person's own navigation may come from elsewhere. */
    void checkOrigin(HttpExchange exchange) {
        String site = header(exchange, "Sec-Fetch-Site");
        String origin = header(exchange, "Origin");
        // Behind a proxy, Host may not be what the browser used. Browsers send Sec-Fetch-Site to HTTPS and loopback.
        boolean foreign = site.isEmpty()
                ? !origin.isEmpty() && !origin.replaceFirst("^https?://", "").equals(header(exchange, "Host"))
                : !site.equals("same-origin") && !site.equals("none");
        if (foreign) {
            throw new Rejection(403, "Another site's page cannot use this server.");
        }
    }

    private static boolean isCertified(HttpsExchange exchange) {
        try {
            return exchange.getSSLSession().getPeerCertificates().length > 0;
        } catch (SSLPeerUnverifiedException none) {
            return false;
        }
    }

    private static String withoutPort(String authority) {
        return authority.replaceFirst(":\\d{1,5}$", "");
    }

    /** Returns a request's header in lower case, or an empty string. */
    static String header(HttpExchange exchange, String name) {
        String value = exchange.getRequestHeaders().getFirst(name);
        return value == null ? "" : value.toLowerCase(Locale.ROOT);
    }
}
