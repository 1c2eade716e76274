package io.waybill.server.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import io.waybill.server.monitoring.Monitoring;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes each request to the probes, the metrics, the console's calls or its files. */
record Routes(Gate gate, Logins logins, Monitoring monitoring) implements HttpHandler {
    private static final String API = "/api/";
    private static final String TEXT = "text/plain; charset=utf-8";
    private static final Pattern FILE = Pattern.compile("/[a-z-]+\\.(html|css|js|svg)");
    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html; charset=utf-8",
            "css", "text/css; charset=utf-8",
            "js", "text/javascript; charset=utf-8",
            "svg", "image/svg+xml");

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            Gate.protect(exchange.getResponseHeaders());
            try {
                route(exchange, String.valueOf(exchange.getRequestURI().getRawPath()));
            } catch (Rejection rejection) {
                say(exchange, rejection.status(), String.valueOf(rejection.getMessage()));
            } catch (InterruptedException stopping) {
                Thread.currentThread().interrupt();
            } catch (RuntimeException bug) {
                System.getLogger(Routes.class.getName())
                        .log(System.Logger.Level.ERROR, "A request to the console failed.", bug);
                say(exchange, 500, "The request failed. The server's log says why.");
            }
        }
    }

    private void route(HttpExchange exchange, String path) throws IOException, InterruptedException {
        allow(exchange, path.startsWith(API) ? List.of("POST") : List.of("GET", "HEAD"));
        if (path.equals("/health")) {
            say(exchange, 200, "alive");
        } else if (path.equals("/ready")) {
            boolean ready = monitoring.isReady();
            say(exchange, ready ? 200 : 503, ready ? "ready" : "not ready");
        } else {
            gate.admit(exchange);
            if (path.startsWith(API)) {
                gate.checkOrigin(exchange);
                new Api(logins, monitoring).answer(path.substring(API.length()), exchange);
            } else if (path.equals("/metrics")) {
                gate.checkOrigin(exchange);
                metrics(exchange);
            } else {
                file(exchange, path.equals("/") ? "/index.html" : path);
            }
        }
    }

    private static void allow(HttpExchange exchange, List<String> methods) {
        if (!methods.contains(exchange.getRequestMethod())) {
            exchange.getResponseHeaders().set("Allow", String.join(", ", methods));
            throw new Rejection(405, "Use " + methods.get(0) + ".");
        }
    }

    private void metrics(HttpExchange exchange) throws IOException, InterruptedException {
        try {
            logins.admitScraper(exchange.getRequestHeaders().getFirst("Authorization"));
        } catch (Rejection stranger) {
            exchange.getResponseHeaders().set("WWW-Authenticate", "Basic realm=\"Waybill metrics\", charset=\"UTF-8\"");
            throw stranger;
        }
        send(
                exchange,
                200,
                "text/plain; version=0.0.4; charset=utf-8",
                monitoring.scrape().getBytes(UTF_8));
    }

    private static void file(HttpExchange exchange, String path) throws IOException {
        Matcher name = FILE.matcher(path);
        try (InputStream file = name.matches() ? Routes.class.getResourceAsStream("pages" + path) : null) {
            if (file == null) {
                throw new Rejection(404, "There is no such page.");
            }
            send(exchange, 200, Objects.requireNonNull(TYPES.get(name.group(1))), file.readAllBytes());
        }
    }

    private static void say(HttpExchange exchange, int status, String sentence) throws IOException {
        send(exchange, status, TEXT, (sentence + "\n").getBytes(UTF_8));
    }

    private static void send(HttpExchange exchange, int status, String type, byte[] body) throws IOException {
        boolean bodiless = exchange.getRequestMethod().equals("HEAD");
        exchange.getResponseHeaders().set("Content-Type", type);
        exchange.sendResponseHeaders(status, bodiless ? -1 : body.length);
        if (!bodiless) {
            exchange.getResponseBody().write(body);
        }
    }
}
