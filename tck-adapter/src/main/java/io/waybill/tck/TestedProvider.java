package io.waybill.tck;

import io.waybill.WaybillConnectionFactory;
import io.waybill.cluster.BehaviourGroup;
import io.waybill.jndi.WaybillInitialContextFactory;
import io.waybill.manager.QueueManager;
import io.waybill.settings.WaybillUrl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Stream;
import javax.naming.Binding;
import javax.naming.Context;
import javax.naming.InitialContext;
import javax.naming.NamingException;

/** A fresh queue manager for one test, reached through JNDI over what the system property {@code transport} names. */
final class TestedProvider implements AutoCloseable {
    private static final String USER = "j2ee";

    private final Path directory = Files.createTempDirectory("waybill-tck");
    private final List<WaybillConnectionFactory> factories = new ArrayList<>();
    private final Runnable stop;
    private final String url;

    TestedProvider() throws IOException {
        String transport = System.getProperty("transport", "file");
        String user = "user." + USER + ".password=" + USER;
        if (transport.equals("group")) {
            BehaviourGroup group = new BehaviourGroup();
            group.start(user, InstantSource.system());
            url = group.url();
            stop = group::end;
            return;
        }
        String embedded = switch (transport) {
            case "file", "tcp" -> "waybill:file:" + directory;
            case "mem" -> "waybill:mem:" + directory.getFileName();
            default -> throw new IllegalArgumentException("The transport is file, mem, tcp or group, not " + transport);
        };
        boolean remote = transport.equals("tcp");
        QueueManager queueManager =
                QueueManager.open(WaybillUrl.parse(embedded + "?" + user + (remote ? "&listen=127.0.0.1:0" : "")));
        stop = queueManager::close;
        url = remote
                ? "waybill://127.0.0.1:"
                        + Objects.requireNonNull(queueManager.listeningOn()).getPort()
                : embedded;
    }

    String url() {
        return url;
    }

    /** Returns a context with these keys beside the URL and the credentials. Its factories close with this provider. */
    @SuppressWarnings("BanJNDI") // Waybill's context is a map in this JVM, and deserialises nothing.
    Context context(Map<String, String> keys) throws NamingException {
        Properties environment = new Properties();
        environment.putAll(keys);
        environment.put(Context.INITIAL_CONTEXT_FACTORY, WaybillInitialContextFactory.class.getName());
        environment.put(Context.PROVIDER_URL, url);
        environment.put(Context.SECURITY_PRINCIPAL, USER);
        environment.put(Context.SECURITY_CREDENTIALS, USER);
        Context context = new InitialContext(environment);
        for (Binding binding : Collections.list(context.listBindings(""))) {
            if (binding.getObject() instanceof WaybillConnectionFactory factory) {
                factories.add(factory);
            }
        }
        return context;
    }

    @Override
    public void close() throws IOException {
        for (WaybillConnectionFactory factory : factories) {
            factory.close();
        }
        stop.run();
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
