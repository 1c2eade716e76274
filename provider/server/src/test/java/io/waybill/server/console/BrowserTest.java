package io.waybill.server.console;

import static io.waybill.server.console.Browser.patiently;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.waybill.Admin;
import io.waybill.Msmq;
import io.waybill.admin.AuditEntry;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.Actions;

@Timeout(240)
class BrowserTest {
    private static Browser browser;
    private Site site;
    private Admin admin;

    /** Not before all, so that each test is reported as skipped where there is no browser. */
    @BeforeEach
    void openBrowser() {
        if (browser == null) {
            browser = Browser.open();
        }
    }

    @AfterEach
    void closeSite() {
        if (site != null) {
            browser.driver.get("about:blank");
            site.close();
        }
    }

    @AfterAll
    static void closeBrowser() {
        if (browser != null) {
            browser.close();
        }
    }

    private void start(String settings) throws Exception {
        site = new Site(settings).start();
        admin = site.factory.admin();
        browser.log();
    }

    private void logIn() {
        browser.driver.get(site.console.link());
        browser.sees("Needs attention");
    }

    @Test
    void anOperatorFindsADeadLetterReadsWhyItDiedReplaysItAndSeesItArrive() throws Exception {
        start("");
        String id = site.kill("orders", "two crates of tea", "The customer 4711 isn't known.", Map.of());
        site.kill("payments", "40 euros", "The card has expired.", Map.of());
        logIn();
        assertThat(browser.driver.getCurrentUrl()).doesNotContain("login");

        browser.click("See why");
        browser.sees("The customer 4711 isn't known.", "The card has expired.", "NACK_RECEIVE_REJECTED");
        browser.driver
                .findElement(By.xpath("//tr[contains(., '4711')]//a[.='1 message']"))
                .click();
        browser.click(id);
        browser.sees("Dead letter", "The customer 4711 isn't known.", "two crates of tea");
        browser.click("Replay…");
        browser.sees("this would replay 1 message");
        assertThat(admin.queue("orders").messages()).isZero();
        browser.click("Replay 1 message");
        browser.sees("Replayed 1 message.", "There are no such messages.");

        browser.click("Track");
        browser.type("id", id, Keys.ENTER);
        browser.sees("Message in orders", "Waiting");
        browser.click(id);
        browser.sees("two crates of tea");
        try (JMSContext context = site.factory.createContext()) {
            Message replayed =
                    context.createConsumer(context.createQueue("orders")).receive(60_000);
            assertThat(replayed.getJMSMessageID()).isEqualTo(id);
        }
        assertThat(admin.queue(Msmq.SYSTEM_DEADLETTER).messages()).isEqualTo(1);
        browser.click("Audit log");
        browser.sees("replay");
        assertThat(browser.log()).isEmpty();
    }

    @Test
    void markupEscapesAndFormulasStayTextOnEveryPage() throws Exception {
        String queue = "<img src=x onerror=alert(1)>&#=1+1";
        String text = "=SUM(A1)</pre><script>alert(2)</script><b>'\"\u001b[31m\u202e\r!";
        String shown = "=SUM(A1)</pre><script>alert(2)</script><b>'\"\\u001b[31m\\u202e\\u000d!";
        start("name=east");
        String id = site.kill(
                queue, "body" + text, "why" + text, Map.of(Msmq.LABEL, "label" + text, "note", "note" + text));
        site.prepare(queue);
        admin.links().setList("all", List.of(queue));
        admin.pauseQueue(queue);
        JMSContext context = site.factory.createContext();
        context.setClientID("<b>client</b>");
        context.createConsumer(context.createQueue(queue), "a = '<b>selector</b>'");
        site.send(queue, 1);
        logIn();

        seesOnlyAsText(queue);
        Map<String, String> pages = Map.of("Queues", queue, "Audit log", "pause '" + queue, "Links", queue);
        pages.forEach((page, expected) -> {
            browser.click(page);
            patiently().until(() -> browser.driver.getTitle().startsWith(page));
            seesOnlyAsText(expected);
        });
        browser.click("Transactions");
        browser.click("1:cafe:01");
        seesOnlyAsText(queue);
        browser.click(queue);
        seesOnlyAsText("<b>client</b>", "<b>selector</b>");
        browser.driver.get(site.url() + "#/queue?name=" + URLEncoder.encode("<b>absent</b>", UTF_8));
        seesOnlyAsText("'<b>absent</b>'");
        browser.driver.get(site.url() + "#/track?id=" + id);
        seesOnlyAsText(queue, "why" + shown);
        browser.click("Dead letters");
        seesOnlyAsText(queue, "why" + shown, "Addressed to");
        browser.click("1 message");
        seesOnlyAsText("body" + shown);
        browser.click(id);
        seesOnlyAsText("body" + shown, "why" + shown, "label" + shown, "note" + shown);
        browser.click("Close");
        browser.click("Discard…");
        browser.sees("this would discard 1 message");
        assertThat(browser.log()).allMatch(line -> line.contains("status of 400"));
    }

    private void seesOnlyAsText(String... texts) {
        browser.sees(texts);
        assertThat(browser.text()).doesNotContain("\u001b", "\u202e");
        assertThat(browser.driver.findElements(
                        By.cssSelector("body script, body :not(.brand) > img, :not(.legend) > b")))
                .isEmpty();
    }

    @Test
    void anotherPageCannotCallReadFrameOrRebindTheConsole() throws Exception {
        start("");
        site.send("orders", 1);
        logIn();
        HttpServer other = serve("""
                <form method=post enctype=text/plain target=answer action="%1$sapi/pause">
                <input name='{"queue":"orders","x":"' value='"}'></form>
                <iframe name=answer></iframe><iframe id=framed src="%1$s#/queues"></iframe>
                """.formatted(site.url()));
        try {
            for (String host : List.of("127.0.0.1", Browser.OTHER_SITE)) {
                browser.driver.get("http://" + host + ":" + other.getAddress().getPort());
                assertThat(attempt(site.url()))
                        .isEqualTo(List.of("submitted", "failed", "failed", "failed", "no token"));
                browser.driver.switchTo().frame("framed");
                assertThat(browser.run("return location.href")).asString().startsWith("chrome-error:");
                browser.driver.switchTo().defaultContent();
            }
        } finally {
            other.stop(0);
        }
        // After a rebinding, the other site's script is of one origin with whatever answers under its name.
        browser.driver.get("http://" + Browser.OTHER_SITE + ":" + site.port() + "/metrics");
        browser.sees("does not go by the name 'other-site.test'");
        assertThat(admin.auditLog()).isEmpty();

        browser.driver.get(site.url() + "#login=forged");
        browser.click("orders");
        browser.click("Pause");
        browser.sees("Resume");
        assertThat(admin.auditLog()).extracting(AuditEntry::action).containsExactly("pause 'orders'");
    }

    /** Tries a form, and each kind of request that a script can make. One is even given a valid token. */
    private Object attempt(String console) throws Exception {
        return browser.driver.executeAsyncScript("""
                const [target, token, done] = arguments;
                const pause = {method: 'POST', body: '{"queue":"orders"}', credentials: 'include'};
                const outcome = (path, options) => fetch(target + path, options).then(() => 'sent', () => 'failed');
                const form = new Promise(resolve => document.querySelector('iframe').onload = () => resolve('submitted'));
                document.forms[0].submit();
                Promise.all([
                  form,
                  outcome('api/pause', {...pause, mode: 'no-cors'}),
                  outcome('api/pause', {...pause, headers: {'Content-Type': 'application/json', Authorization: 'Bearer ' + token}}),
                  outcome('metrics'),
                  localStorage.length || document.cookie || 'no token',
                ]).then(done);
                """, console, site.logIn());
    }

    private static HttpServer serve(String page) throws IOException {
        HttpServer server =
                HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                exchange.getResponseHeaders().set("Content-Type", "text/html");
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write(page.getBytes(UTF_8));
            }
        });
        server.start();
        return server;
    }

    @Test
    void aUserLogsInAndPausesAQueueByKeyboardUnderItsOwnRights() throws Exception {
        start(Site.USERS);
        site.send("orders", 1);
        browser.driver.get(site.url());
        browser.sees("Password");
        press("bob", Keys.TAB, "wrong", Keys.ENTER);
        browser.sees("The user name or the password is wrong.");
        press("bob-pw", Keys.ENTER);
        browser.sees("These are the queues that you may administer.");

        tabTo("orders");
        tabTo("Pause");
        browser.sees("Resume");
        assertThat(admin.auditLog()).extracting(AuditEntry::user).containsExactly("bob");
        tabTo("Browse messages");
        browser.sees("'bob'", "receive");
        browser.click("Log out");
        browser.sees("Password");
    }

    private static void press(CharSequence... keys) {
        new Actions(browser.driver).sendKeys(keys).perform();
    }

    private static void tabTo(String text) {
        browser.sees(text);
        patiently().until(() -> {
            press(Keys.TAB);
            return text.equals(browser.run("return document.activeElement.innerText"));
        });
        press(Keys.ENTER);
    }

    @Test
    void messagesArePagedAndNoMoreAreTakenThanTheDryRunCounted() throws Exception {
        start("queue.parked.kind=any");
        site.send("orders", 60);
        logIn();
        browser.driver.get(site.url() + "#/messages?queue=orders");
        browser.sees("order 49", "Page 1");
        browser.click("Next");
        browser.sees("order 50", "order 59", "Page 2");
        assertThat(browser.text()).doesNotContain("order 49", "Next");

        browser.click("Move…");
        browser.type("to", "parked", Keys.ENTER);
        browser.sees("this would move 60 messages");
        site.send("orders", 5);
        browser.click("Move 60 messages");
        browser.sees("Moved 60 messages.");
        assertThat(admin.queue("orders").messages()).isEqualTo(5);

        browser.driver.get(site.url() + "#/messages?queue=parked");
        browser.sees("in parked");
        browser.click("Discard…");
        browser.type("perSecond", "1", Keys.ENTER);
        browser.click("Discard 60 messages");
        browser.sees("Looked at");
        browser.click("Stop");
        browser.sees("It stops within a few steps.");
    }

    @Test
    void aConsumerIsDroppedAndABranchDecidedOnlyAfterAQuestion() throws Exception {
        start("");
        site.prepare("orders");
        JMSContext context = site.factory.createContext();
        context.createConsumer(context.createQueue("orders"));
        logIn();
        browser.driver.get(site.url() + "#/queue?name=orders");
        browser.click("Drop…");
        press(Keys.ENTER);
        browser.click("Drop…");
        assertThat(admin.queue("orders").consumers()).isEqualTo(1);
        browser.click("Drop the consumer");
        browser.sees("It has no consumer.");

        browser.click("Transactions");
        browser.click("Commit…");
        browser.click("Commit the branch");
        browser.sees("Heuristically committed");
        assertThat(admin.queue("orders").messages()).isEqualTo(1);
        browser.click("Forget…");
        browser.click("Forget the branch");
        browser.sees("No branch is prepared.");
        browser.click("Replication");
        browser.sees("This queue manager is not replicated.");
        assertThat(browser.log()).isEmpty();
    }
}
