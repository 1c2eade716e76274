package io.waybill.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The console of a running jar, reached by the last link that it printed. */
record PrintedConsole(Shell.Job server) {
    private static final Pattern LINK = Pattern.compile("(http://127\\.0\\.0\\.1:\\d+/)#login=([\\w-]+)");
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();

    String get(String path) throws IOException, InterruptedException {
        return send(HttpRequest.newBuilder(URI.create(link().group(1) + path)));
    }

    /** Logs in, and makes a call that has no arguments. */
    String call(String name) throws IOException, InterruptedException {
        Object token = JSON.std
                .mapFrom(send(post("redeem", "{\"ticket\":\"" + link().group(2) + "\"}")))
                .get("result");
        assertThat(token).isNotNull();
        return send(post(name, "{}").header("Authorization", "Bearer " + token));
    }

    private HttpRequest.Builder post(String name, String body) throws IOException {
        return HttpRequest.newBuilder(URI.create(link().group(1) + "api/" + name))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(body));
    }

    private static String send(HttpRequest.Builder request) throws IOException, InterruptedException {
        return CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString())
                .body();
    }

    private MatchResult link() throws IOException {
        return LINK.matcher(Files.readString(server.out()) + Files.readString(server.err()))
                .results()
                .reduce((earlier, later) -> later)
                .orElseThrow();
    }
}
