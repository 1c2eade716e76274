package io.waybill.server.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.openqa.selenium.By;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;

/** Headless Chromium, used as a person would: by the words on the page. It can reach nothing but 127.0.0.1. */
final class Browser implements AutoCloseable {
    /** A name that the browser resolves to 127.0.0.1, as a hostile site's can be made to. */
    static final String OTHER_SITE = "other-site.test";

    final ChromeDriver driver;

    private Browser(Path browser, Path driverProgram) {
        ChromeOptions options = new ChromeOptions().setBinary(browser.toFile());
        options.addArguments(
                "--headless",
                "--window-size=1280,900",
                "--disable-gpu",
                "--disable-quic",
                "--disable-dev-shm-usage",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--no-first-run",
                "--no-proxy-server",
                "--host-resolver-rules=MAP " + OTHER_SITE + " 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of("browser", "ALL"));
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(driverProgram.toFile())
                        .build(),
                options);
    }

    /** Skips the test if there is no browser, or fails it with {@code -Dbrowser.required}. */
    static Browser open() {
        Optional<Path> browser = find("chromium").or(() -> find("chromium-browser"));
        Optional<Path> driver = find("chromedriver");
        boolean found = browser.isPresent() && driver.isPresent();
        String missing = "The console's pages are not tested, because chromium and chromedriver are not on the PATH.";
        assertThat(found || !Boolean.getBoolean("browser.required")).as(missing).isTrue();
        assumeTrue(found, missing);
        return new Browser(browser.get(), driver.get());
    }

    private static Optional<Path> find(String program) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(directory -> Path.of(directory, program))
                .filter(Files::isExecutable)
                .findFirst();
    }

    static ConditionFactory patiently() {
        return Awaitility.await()
                .atMost(Duration.ofSeconds(60))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(30))
                .pollInSameThread()
                .ignoreExceptionsInstanceOf(WebDriverException.class);
    }

    /** Returns the text of the open dialog, or else of the page. */
    String text() {
        return (String) run("return (document.querySelector('dialog[open]') ?? document.body).innerText");
    }

    void sees(String... texts) {
        patiently().untilAsserted(() -> assertThat(text()).contains(texts));
    }

    /** Clicks the first link or button with this text, in the open dialog if there is one. */
    void click(String text) {
        patiently().untilAsserted(() -> {
            String scope = driver.findElements(By.cssSelector("dialog[open]")).isEmpty() ? "" : "//dialog[@open]";
            driver.findElement(By.xpath(scope + "//*[self::a or self::button][normalize-space()='" + text + "']"))
                    .click();
        });
    }

    void type(String field, CharSequence... keys) {
        patiently().untilAsserted(() -> {
            var inputs = driver.findElements(By.name(field));
            assertThat(inputs).isNotEmpty();
            inputs.get(inputs.size() - 1).clear();
            inputs.get(inputs.size() - 1).sendKeys(keys);
        });
    }

    Object run(String script, Object... arguments) {
        return driver.executeScript(script, arguments);
    }

    /** Returns what the pages have logged since the last call, such as errors and breaches of their policy. */
    List<String> log() {
        return driver.manage().logs().get("browser").getAll().stream()
                .map(LogEntry::getMessage)
                .toList();
    }

    @Override
    public void close() {
        driver.quit();
    }
}
