package io.waybill.server.console;

import static io.waybill.server.console.Browser.patiently;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.Admin;
import io.waybill.manager.QueueManager;
import io.waybill.security.Users;
import io.waybill.server.configuration.ConsoleSettings;
import io.waybill.settings.Settings;
import io.waybill.settings.WaybillUrl;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class HttpTest {
    private static final Map<String, String> ORDERS = Map.of("queue", "orders");
    private Site site;

    @AfterEach
    void close() {
        if (site != null) {
            site.close();
        }
    }

    @Test
    void aLinkLogsInOnceAndIsReplaced() throws Exception {
        site = new Site("").start();
        String first = site.ticket();
        assertThat(site.call("", "queues", Map.of()).statusCode()).isEqualTo(401);
        assertThat(site.call(first, "queues", Map.of()).statusCode()).isEqualTo(401);
        assertThat(site.call("", "log-in", Map.of("user", "any", "password", "any"))
                        .statusCode())
                .isEqualTo(401);

        String token = site.logIn();
        assertThat(site.call(token, "queues", Map.of()).statusCode()).isEqualTo(200);
        assertThat(site.call("", "redeem", Map.of("ticket", first)).statusCode())
                .isEqualTo(401);
        assertThat(site.printed).containsExactly(site.console.link());

        site.call(token, "log-out", Map.of());
        assertThat(site.call(token, "queues", Map.of()).statusCode()).isEqualTo(401);
    }

    @Test
    void withUsersThereIsNoLinkAndEachHasItsOwnRights() throws Exception {
        site = new Site(Site.USERS).start();
        assertThat(site.console.link()).doesNotContain("#");
        assertThat(site.call("", "redeem", Map.of()).statusCode()).isEqualTo(401);
        assertThat(site.logIn(Users.SERVER)).isNull();

        String bob = site.logIn("bob");
        assertThat(site.call(bob, "overview", Map.of()).body())
                .contains("orders", "\"history\":[]")
                .doesNotContain("payments");
        assertThat(site.call(bob, "pause", ORDERS).statusCode()).isEqualTo(200);
        assertThat(site.call(bob, "pause", Map.of("queue", "payments")).statusCode())
                .isEqualTo(403);
        for (String call : List.of("audit", "links", "group", "browse")) {
            assertThat(site.call(bob, call, Map.of("queue", "orders", "limit", 1))
                            .statusCode())
                    .as(call)
                    .isEqualTo(403);
        }
        assertThat(site.call(site.logIn("ann"), "audit", Map.of()).body()).contains("\"user\":\"bob\"");
        assertThatThrownBy(() -> Users.of(settings("user.(server).password=x"))).hasMessageContaining("server's own");
    }

    @Test
    void aSessionEndsWithItsTimeOrWhenItsUserHasTooMany() throws Exception {
        AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
        Logins logins = new Logins(Users.of(settings(Site.USERS)), now::get, () -> {});
        String ann = "Bearer " + logins.logIn("ann", "ann-pw").token();
        String bob = "Bearer " + logins.logIn("bob", "bob-pw").token();
        for (int i = 0; i < Logins.SESSIONS_OF_A_USER; i++) {
            logins.logIn("bob", "bob-pw");
        }
        assertThatThrownBy(() -> logins.find(bob)).isInstanceOf(Rejection.class);
        assertThat(logins.find(ann).user()).isEqualTo("ann");
        now.set(Instant.EPOCH.plus(Logins.LIFETIME));
        assertThatThrownBy(() -> logins.find(ann)).isInstanceOf(Rejection.class);
    }

    @Test
    void aCallFromAnotherOriginIsRefusedEvenWithAToken() throws Exception {
        site = new Site("queue.orders.kind=any").start();
        String bearer = "Bearer " + site.logIn();
        String body = "{\"queue\":\"orders\"}";
        assertThat(site.post("pause", body, "Authorization", bearer, "Origin", "http://127.0.0.1:1")
                        .statusCode())
                .isEqualTo(403);
        assertThat(site.post("pause", body, "Authorization", bearer, "Sec-Fetch-Site", "same-site")
                        .statusCode())
                .isEqualTo(403);
        assertThat(site.post("pause", body, "Authorization", bearer, "Content-Type", "text/plain")
                        .statusCode())
                .isEqualTo(415);
        assertThat(site.get("api/pause?queue=orders", "Authorization", bearer).statusCode())
                .isEqualTo(405);
        try (Admin admin = site.factory.admin()) {
            assertThat(admin.auditLog()).isEmpty();
        }
        String own = "http://127.0.0.1:" + site.port();
        assertThat(site.post("pause", body, "Authorization", bearer, "Origin", own)
                        .statusCode())
                .isEqualTo(200);
    }

    @Test
    void onlyAddressesAndTheNamesItWasGivenAreAnswered() throws Exception {
        site = new Site("consoleHosts=Queues.Example").start();
        for (String host : List.of("localhost:9", "LOCALHOST", "127.0.0.1:9", "[::1]:9", "queues.example:443")) {
            assertThat(raw("/", host)).as(host).startsWith("HTTP/1.1 200");
        }
        for (String host : List.of("other.example", "127.0.0.1.other.example", "localhost.other.example:9", "")) {
            assertThat(raw("/", host)).as(host).startsWith("HTTP/1.1 403");
            assertThat(raw("/metrics", host)).as(host).startsWith("HTTP/1.1 403");
            assertThat(raw("/ready", host)).as(host).startsWith("HTTP/1.1 200");
        }
        for (String path : List.of("/../Routes.class", "/%2e%2e/Routes.class", "/absent.js", "/app.js/")) {
            assertThat(raw(path, "localhost")).as(path).startsWith("HTTP/1.1 404");
        }
    }

    private String raw(String path, String host) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), site.port())) {
            String request = "GET " + path + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n";
            socket.getOutputStream().write(request.getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    @Test
    void aBadCallIsToldWhatIsWrong() throws Exception {
        site = new Site("queue.orders.kind=any").start();
        String bearer = "Bearer " + site.logIn();
        Map<String, String> causes = Map.of(
                "",
                "not a JSON object",
                "[1]",
                "not a JSON object",
                "null",
                "not a JSON object",
                "{\"a\":" + "[".repeat(100_000),
                "not a JSON object",
                "{\"queue\":7}",
                "'queue' must be text",
                "{\"queue\":\"orders\",\"limit\":1.5}",
                "'limit' must be a whole number",
                "{\"queue\":\"orders\",\"limit\":-1}",
                "cannot be negative",
                "{\"queue\":\"orders\",\"dryRun\":\"yes\"}",
                "true or false",
                "{\"queue\":\"orders\",\"selector\":\"a =\"}",
                "selector",
                " ".repeat(257 << 10),
                "256 KiB");
        for (Map.Entry<String, String> cause : causes.entrySet()) {
            HttpResponse<String> answer = site.post("discard", cause.getKey(), "Authorization", bearer);
            assertThat(answer.statusCode()).isIn(400, 413);
            assertThat(answer.body()).contains(cause.getValue());
        }
    }

    @Test
    void aSlowOperationReportsProgressAndEndsWhenItsPageHangsUp() throws Exception {
        site = new Site("").start();
        site.send("orders", 1_000);
        String body = "{\"queue\":\"orders\",\"perSecond\":1}";
        String request = "POST /api/discard HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer " + site.logIn()
                + "\r\nContent-Type: application/json\r\nContent-Length: " + body.length() + "\r\n\r\n" + body;
        try (Admin admin = site.factory.admin()) {
            patiently().until(site.monitoring::isReady);
            int connections = admin.statistics().connections();
            try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), site.port())) {
                socket.getOutputStream().write(request.getBytes(UTF_8));
                assertThat(new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8))
                                .lines()
                                .anyMatch(line -> line.contains("progress")))
                        .isTrue();
            }
            patiently().until(() -> admin.statistics().connections() <= connections);
            assertThat(admin.queue("orders").messages()).isBetween(900L, 999L);
        }
    }

    @Test
    void aServerIsAliveButNotReadyBeforeItsQueueManagerRunsAndAfter() throws Exception {
        site = new Site("");
        assertThat(List.of(site.get("health").statusCode(), site.get("ready").statusCode()))
                .containsExactly(200, 503);
        assertThat(site.call(site.logIn(), "queues", Map.of()).body()).contains("opening its data directory");
        site.start();
        patiently().until(() -> site.get("ready").statusCode() == 200);
        site.manager().crash();
        assertThat(site.get("ready").statusCode()).isEqualTo(503);
    }

    @Test
    void metricsAreForThoseWhoAdministerEverythingAndANameStaysOneLabel() throws Exception {
        site = new Site(Site.USERS).start();
        site.kill("orders", "tea", "no", Map.of());
        site.send("a\"} 1 #", 2);
        assertThat(site.get("metrics").statusCode()).isEqualTo(401);
        assertThat(site.get("metrics", "Authorization", basic("ann:wrong")).statusCode())
                .isEqualTo(401);
        assertThat(site.get("metrics", "Authorization", basic("bob:bob-pw")).statusCode())
                .isEqualTo(403);
        patiently()
                .untilAsserted(() -> assertThat(site.get("metrics", "Authorization", basic("ann:ann-pw"))
                                .body()
                                .lines())
                        .contains(
                                "waybill_up 1.0",
                                "waybill_ready 1.0",
                                "waybill_dead_letters_total{class=\"NACK_RECEIVE_REJECTED\"} 1.0",
                                "waybill_queue_depth{purpose=\"application\",queue=\"a\\\"} 1 #\"} 2.0"));
    }

    private static String basic(String credentials) {
        return "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8));
    }

    @Test
    void jmxShowsAndPausesAQueueWhateverItsName() throws Exception {
        site = new Site(Site.USERS).start();
        site.send("a=\"b\":c", 3);
        site.monitoring.offerToJmx();
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        ObjectName manager = new ObjectName("io.waybill:type=QueueManager");
        ObjectName queue = new ObjectName("io.waybill:type=Queue,name=" + ObjectName.quote("a=\"b\":c"));
        patiently().until(() -> site.monitoring.scrape().contains("waybill_depth 3.0"));
        assertThat(server.getAttribute(manager, "Messages")).isEqualTo(3L);
        assertThat(server.getAttribute(queue, "Stall")).asString().contains("consumer");
        for (MBeanAttributeInfo attribute : server.getMBeanInfo(manager).getAttributes()) {
            assertThat(server.getAttribute(manager, attribute.getName())).isNotNull();
        }

        server.invoke(queue, "pause", null, null);
        try (Admin admin = site.factory.admin()) {
            assertThat(admin.queueDetail("a=\"b\":c").status().paused()).isTrue();
            assertThat(admin.auditLog().get(0).user()).isEqualTo(Users.SERVER);
            admin.deleteQueue("a=\"b\":c");
        }
        patiently().until(() -> !site.monitoring.scrape().isEmpty() && !server.isRegistered(queue));
    }

    @Test
    void aPortThatIsTakenStopsTheServerOnlyIfSomebodyChoseIt() throws Exception {
        site = new Site("");
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            InetSocketAddress address = (InetSocketAddress) taken.getLocalSocketAddress();
            ConsoleSettings unchosen =
                    new ConsoleSettings(address, true, Set.of(), Users.of(Settings.DEFAULTS), null, false);
            try (Console moved = Console.open(unchosen, site.monitoring, link -> {})) {
                assertThat(moved.announcement()).startsWith("Port " + address.getPort() + " is taken.");
                assertThat(moved.link()).doesNotContain(":" + address.getPort() + "/");
            }
            ConsoleSettings chosen = ConsoleSettings.of(settings("console=" + address.getPort()));
            assertThatThrownBy(() -> Console.open(chosen, site.monitoring, link -> {}))
                    .hasMessageContaining("setting 'console'");
        }
    }

    @Test
    void theConsoleStaysOnLoopbackUnlessItHasUsersAndTls() {
        ConsoleSettings unset = ConsoleSettings.of(settings("listen=0.0.0.0"));
        assertThat(unset.address()).hasToString("/127.0.0.1:7880");
        assertThat(unset.mayMove()).isTrue();
        assertThat(ConsoleSettings.of(settings("listen=0")).address().getPort()).isZero();
        assertThat(ConsoleSettings.of(settings("listen=7880")).address().getPort())
                .isZero();
        assertThat(ConsoleSettings.of(settings("console= Off "))).isNull();

        assertThatThrownBy(() -> ConsoleSettings.of(settings("console=0.0.0.0")))
                .hasMessageContainingAll("console", "needs users");
        assertThatThrownBy(() -> ConsoleSettings.of(settings("console=0.0.0.0&" + Site.USERS)))
                .hasMessageContaining("needs TLS");
        assertThat(ConsoleSettings.of(settings("console=0.0.0.0&plaintext=true&" + Site.USERS))
                        .address()
                        .getPort())
                .isEqualTo(7880);
        assertThatThrownBy(() -> ConsoleSettings.of(settings("consoleHosts=https://a")))
                .hasMessageContaining("without a scheme");
        assertThatThrownBy(() -> QueueManager.open(WaybillUrl.parse("waybill:mem:x?console=0")))
                .hasMessageContaining("waybill serve");
    }

    private static Settings settings(String query) {
        return WaybillUrl.parse("waybill:mem:x?" + query).settings();
    }
}
