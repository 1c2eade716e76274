package io.waybill.junit;

import io.waybill.Admin;
import io.waybill.WaybillConnectionFactory;
import io.waybill.manager.QueueManager;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import io.waybill.settings.WaybillUrl;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A test's own queue manager: the real one, in a temporary directory, on a clock that stands still until the test
 * advances it. See {@link WaybillTest}. It is safe for several threads.
 */
public final class TestQueueManager {
    private final Path directory;
    private final WaybillUrl url;
    private final WaybillConnectionFactory factory;
    private QueueManager manager;
    private volatile Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);

    TestQueueManager(Settings settings) {
        try {
            directory = Files.createTempDirectory("waybill-test");
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        // A build machine's temporary volume is often smaller than the default reserve.
        Settings defaults = Settings.DEFAULTS.with(Setting.DISK_RESERVE.key(), "0");
        url = new WaybillUrl(WaybillUrl.Scheme.FILE, directory.toString(), defaults.with(settings));
        try {
            manager = QueueManager.open(url, this::now);
        } catch (RuntimeException refused) {
            deleteDirectory();
            throw refused;
        }
        factory = new WaybillConnectionFactory(url());
    }

    /** Returns the URL, settings included, by which any factory in this JVM reaches this queue manager. */
    public String url() {
        return url.withSecrets();
    }

    /** Returns a factory that is closed, with its connections, after the test. */
    public WaybillConnectionFactory connectionFactory() {
        return factory;
    }

    /** Returns an {@link Admin} that outlives a crash and needs no closing. */
    public Admin admin() {
        return (Admin)
                Proxy.newProxyInstance(Admin.class.getClassLoader(), new Class<?>[] {Admin.class}, this::administer);
    }

    private @Nullable Object administer(Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
        if (method.getDeclaringClass() == Object.class) {
            return method.getName().equals("equals")
                    ? proxy == Objects.requireNonNull(arguments)[0]
                    : method.invoke(this);
        }
        try (Admin admin = factory.admin()) {
            return method.invoke(admin, arguments);
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }

    /** Returns the queue manager's time. {@code manager::now} is an {@link InstantSource} for the code under test. */
    public Instant now() {
        return now;
    }

    /** Moves the clock on, and returns when all that fell due has happened: expiry, delivery, retries and timeouts. */
    public synchronized void advance(Duration duration) {
        if (duration.isNegative()) {
            throw new IllegalArgumentException("The clock cannot go back, and " + duration + " is negative.");
        }
        now = now.plus(duration);
        manager.runTimers();
    }

    /** Stops the queue manager as if its process were killed, and starts it again from what it had stored. */
    public synchronized void crashAndRestart() {
        manager = manager.crashAndReopen(url, this::now);
    }

    synchronized void close() {
        factory.close();
        manager.crash();
        deleteDirectory();
    }

    private void deleteDirectory() {
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
