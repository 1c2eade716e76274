package io.waybill.server.transfer;

import io.waybill.error.Text;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import java.io.File;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Hashtable;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.stream.Stream;
import javax.naming.Context;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Another JMS provider's client, loaded from its jars. While this is open, they are the thread's context class loader. */
@SuppressWarnings("BanJNDI") // The operator gives the settings and the names; no message does.
public final class OtherProvider implements AutoCloseable {
    private static final String JAKARTA_ADVICE = " Its client must be one for jakarta.jms, not javax.jms.";

    private final Hashtable<String, String> settings;
    private final ClassLoader before = Thread.currentThread().getContextClassLoader();
    private @Nullable Context names;

    /** {@code classPath} names jars, and directories of jars or classes. */
    public OtherProvider(Path jndiFile, String classPath) throws IOException {
        settings = read(jndiFile);
        // The loader is never closed: a client's threads may load classes for some time after its connection ends.
        Thread.currentThread()
                .setContextClassLoader(
                        new URLClassLoader(locations(classPath), getClass().getClassLoader()));
    }

    @SuppressWarnings("JdkObsolete") // JNDI asks for it.
    private static Hashtable<String, String> read(Path file) throws IOException {
        String text;
        try (Reader in = SavedText.open(file)) {
            text = IOUtils.toString(in);
        }
        if (text.contains(SavedText.UNDECODABLE)) {
            throw new IllegalArgumentException(Text.quote(file.toString()) + " is not UTF-8 text. Save it as UTF-8.");
        }
        Properties properties = new Properties();
        properties.load(new StringReader(text));
        Hashtable<String, String> settings = new Hashtable<>();
        properties.forEach(
                (key, value) -> settings.put(key.toString(), value.toString().strip()));
        if (!settings.containsKey(Context.INITIAL_CONTEXT_FACTORY)) {
            throw new IllegalArgumentException(
                    Text.quote(file.toString()) + " does not set " + Context.INITIAL_CONTEXT_FACTORY + ".");
        }
        return settings;
    }

    private static URL[] locations(String classPath) throws IOException {
        List<URL> locations = new ArrayList<>();
        for (String entry : classPath.isEmpty() ? new String[0] : classPath.split(File.pathSeparator, -1)) {
            Path path = Path.of(entry.replaceFirst("\\*$", ""));
            if (!Files.exists(path)) {
                throw new NoSuchFileException(entry);
            }
            locations.add(path.toUri().toURL());
            try (Stream<Path> inside = Files.isDirectory(path) ? Files.list(path) : Stream.empty()) {
                for (Path jar : inside.filter(file -> file.toString().endsWith(".jar"))
                        .sorted()
                        .toList()) {
                    locations.add(jar.toUri().toURL());
                }
            }
        }
        return locations.toArray(URL[]::new);
    }

    /** Connects as JNDI's principal, if the settings name one. The connection is not started. */
    public Connection connect(String factoryName) throws JMSException {
        ConnectionFactory factory = factory(factoryName);
        String user = settings.get(Context.SECURITY_PRINCIPAL);
        try {
            DeliveryLimits.spare(factory);
            return user == null
                    ? factory.createConnection()
                    : factory.createConnection(user, settings.get(Context.SECURITY_CREDENTIALS));
        } catch (JMSException | ReflectiveOperationException | RuntimeException | LinkageError failure) {
            throw failed("Cannot connect to the other provider", failure);
        }
    }

    private ConnectionFactory factory(String name) {
        Object found;
        try {
            names = new InitialContext(settings);
            found = names.lookup(name);
        } catch (NamingException | RuntimeException | LinkageError failure) {
            String causes = causes(failure);
            String advice = causes.matches("(?s).*javax[./]jms.*")
                    ? JAKARTA_ADVICE
                    : " Check --class-path, --factory and the JNDI settings.";
            throw new IllegalArgumentException("Cannot look up " + Text.quote(name) + ": " + causes + "." + advice);
        }
        if (found instanceof ConnectionFactory factory) {
            return factory;
        }
        throw new IllegalArgumentException(Text.quote(name) + " is a "
                + found.getClass().getName() + ", and no jakarta.jms.ConnectionFactory." + JAKARTA_ADVICE);
    }

    /** Returns the queue that JNDI has under this name, or null. */
    jakarta.jms.@Nullable Queue lookUpQueue(String name) {
        try {
            return names != null && names.lookup(name) instanceof jakarta.jms.Queue queue ? queue : null;
        } catch (NamingException unbound) {
            return null;
        }
    }

    /** Its error codes are not Waybill's, and its messages may repeat a URL, so neither is passed on as it is. */
    JMSException failed(String what, Throwable failure) {
        return new JMSException(what + ": " + causes(failure) + ".");
    }

    private String causes(Throwable failure) {
        List<String> causes = new ArrayList<>();
        for (Throwable cause = failure; cause != null && causes.size() < 4; cause = cause.getCause()) {
            String message = cause.getMessage() == null ? "" : " (" + cause.getMessage() + ")";
            causes.add(cause.getClass().getSimpleName() + message);
        }
        String text = String.join(", from ", causes)
                .replaceAll("(?i)(password=)[^&;\\s)]+", "$1***")
                .replaceAll("(//[^/:@\\s]+:)[^@\\s]+@", "$1***@");
        for (var setting : settings.entrySet()) {
            if (setting.getKey().toLowerCase(Locale.ROOT).matches(".*(password|credentials)")
                    && !setting.getValue().isEmpty()) {
                text = text.replace(setting.getValue(), "***");
            }
        }
        return text;
    }

    @Override
    public void close() {
        try {
            if (names != null) {
                names.close();
            }
        } catch (NamingException nothingLeftToLose) {
            // The work is committed or rolled back by now.
        } finally {
            Thread.currentThread().setContextClassLoader(before);
        }
    }
}
