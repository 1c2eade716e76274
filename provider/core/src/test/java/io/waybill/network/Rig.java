package io.waybill.network;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.waybill.error.Refusal;
import io.waybill.network.client.NetworkConnector;
import io.waybill.network.server.NetworkListener;
import io.waybill.protocol.Channel;
import io.waybill.protocol.Event;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import io.waybill.security.Users;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import io.waybill.settings.WaybillUrl;
import java.io.IOException;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Starts listeners, proxies and channels on loopback, and closes them after the test. */
final class Rig implements AfterEachCallback, AutoCloseable {
    final ScriptedEndpoint endpoint = new ScriptedEndpoint();
    final BlockingQueue<Event> events = new LinkedBlockingQueue<>();

    private final Deque<AutoCloseable> opened = new ConcurrentLinkedDeque<>();

    static ConditionFactory await() {
        return Awaitility.await().atMost(30, SECONDS).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(5));
    }

    static CompletableFuture<Reply> ask(Channel channel, int session, Request request) {
        CompletableFuture<Reply> answer = new CompletableFuture<>();
        channel.send(session, request, answer);
        return answer;
    }

    static Reply call(Channel channel, int session, Request request) throws Exception {
        return ask(channel, session, request).get(30, SECONDS);
    }

    static Refusal refusalOf(CompletableFuture<Reply> answer) {
        return (Refusal) catchThrowableOfType(ExecutionException.class, () -> answer.get(30, SECONDS))
                .getCause();
    }

    <T extends AutoCloseable> T keep(T resource) {
        opened.push(resource);
        return resource;
    }

    /** Starts a listener for the scripted endpoint, with settings as they follow a URL. */
    NetworkListener listen(String query) {
        Settings settings =
                WaybillUrl.parse("waybill:mem:x?listen=127.0.0.1:0&" + query).settings();
        return keep(NetworkListener.start(endpoint, Users.of(settings), settings));
    }

    int port(String query) {
        return listen(query).address().getPort();
    }

    Proxy proxy(int port) throws IOException {
        return keep(new Proxy(port));
    }

    Channel connect(String url) {
        WaybillUrl parsed = WaybillUrl.parse(url);
        Settings given = parsed.settings();
        return keep(new NetworkConnector(parsed))
                .connect(given.get(Setting.USER), given.get(Setting.PASSWORD), events::add);
    }

    Refusal refusalToConnect(String url) {
        return catchThrowableOfType(Refusal.class, () -> connect(url));
    }

    Event nextEvent() throws InterruptedException {
        return events.poll(30, SECONDS);
    }

    @Override
    public void afterEach(ExtensionContext context) throws Exception {
        close();
    }

    @Override
    public void close() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }
}
