package io.waybill.jndi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.Admin;
import io.waybill.WaybillConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityRuntimeException;
import jakarta.jms.Queue;
import jakarta.jms.Topic;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Stream;
import javax.naming.CompositeName;
import javax.naming.ConfigurationException;
import javax.naming.Context;
import javax.naming.InitialContext;
import javax.naming.NameClassPair;
import javax.naming.NameNotFoundException;
import javax.naming.NamingException;
import javax.naming.OperationNotSupportedException;
import javax.naming.Reference;
import javax.naming.Referenceable;
import javax.naming.StringRefAddr;
import javax.naming.spi.NamingManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings("BanJNDI")
class JndiTest {
    private static final String FACTORY =
            Context.INITIAL_CONTEXT_FACTORY + "=" + WaybillInitialContextFactory.class.getName();

    private final String url = "waybill:mem:" + UUID.randomUUID();
    private final String provider = Context.PROVIDER_URL + "=" + url;

    @TempDir
    Path classPath;

    private static Properties environment(String... lines) {
        Properties environment = new Properties();
        Stream.concat(Stream.of(FACTORY), Stream.of(lines))
                .map(line -> line.split("=", 2))
                .forEach(pair -> environment.put(pair[0], pair[1]));
        return environment;
    }

    private static Context context(String... lines) throws NamingException {
        return new InitialContext(environment(lines));
    }

    private Context fromFile(String content, Charset charset, Properties given) throws Exception {
        Files.writeString(classPath.resolve("jndi.properties"), content, charset);
        ClassLoader usual = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader application =
                new URLClassLoader(new URL[] {classPath.toUri().toURL()}, usual)) {
            Thread.currentThread().setContextClassLoader(application);
            return new InitialContext(given);
        } finally {
            Thread.currentThread().setContextClassLoader(usual);
        }
    }

    private static WaybillConnectionFactory factory(Context names, String name) throws NamingException {
        return (WaybillConnectionFactory) names.lookup(name);
    }

    private static String queueName(Context names, String name) throws NamingException, JMSException {
        return ((Queue) names.lookup(name)).getQueueName();
    }

    private static Object rebuilt(Reference reference) throws Exception {
        return NamingManager.getObjectInstance(reference, null, null, null);
    }

    @Test
    void aFactoryAndAQueueFoundByNameWorkAfterTheContextIsClosed() throws Exception {
        Context names = context(provider, "queue.jms/orders=orders");
        Queue orders = (Queue) names.lookup("jms/orders");
        try (WaybillConnectionFactory factory = factory(names, "ConnectionFactory")) {
            names.close();
            try (JMSContext context = factory.createContext()) {
                context.createProducer().send(orders, "order 1");
                assertThat(context.createConsumer(context.createQueue("orders")).receiveBody(String.class, 10_000))
                        .isEqualTo("order 1");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"XAConnectionFactory", "QueueConnectionFactory", "TopicConnectionFactory", "cf", "jms/cf"})
    void theProviderUrlIsBoundUnderTheStandardNamesAndThoseListed(String name) throws NamingException {
        Context names = context(provider, "connectionFactoryNames=cf, jms/cf");
        assertThat(factory(names, name)).isSameAs(names.lookup("ConnectionFactory"));
        assertThat(factory(names, name).getUrl()).isEqualTo(url);
    }

    @Test
    void aMissingProviderUrlIsAnErrorThatNamesTheKey() throws NamingException {
        assertThatThrownBy(() -> context("queue.q=q"))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(Context.PROVIDER_URL);
        Context names = context("connectionFactory.cf=" + url);
        assertThat(factory(names, "cf").getUrl()).isEqualTo(url);
        assertThatThrownBy(() -> names.lookup("ConnectionFactory")).hasMessageContaining(Context.PROVIDER_URL);
    }

    @Test
    void dynamicNamesNeedNoKeyAndKeepSlashesAndBackslashes() throws Exception {
        Context names = context(provider);
        assertThat(queueName(names, "dynamicQueues/eu/orders")).isEqualTo("eu/orders");
        assertThat(queueName((Context) names.lookup("dynamicQueues"), ".\\private$\\a"))
                .isEqualTo(".\\private$\\a");
        assertThat(((Topic) names.lookup(new CompositeName("dynamicTopics/prices"))).getTopicName())
                .isEqualTo("prices");
    }

    @Test
    void namesWithSlashesFormContextsThatCanBeListedButNotChanged() throws NamingException {
        Context names = context(provider, "queue.jms/orders=orders", "topic.jms/eu/prices=prices");
        assertThat(Collections.list(names.list("jms")))
                .map(NameClassPair::getName)
                .containsExactly("eu", "orders");
        assertThat(((Context) names.lookup("jms")).lookup("eu/prices")).isInstanceOf(Topic.class);
        assertThatThrownBy(() -> names.bind("x", "y")).isInstanceOf(OperationNotSupportedException.class);
        assertThatThrownBy(() -> names.lookup("jms/order"))
                .isInstanceOf(NameNotFoundException.class)
                .hasMessageContaining("'jms/orders'");
    }

    @Test
    void principalCredentialsAndSettingsReachTheFactory() throws Exception {
        Properties environment = environment(
                provider,
                Context.SECURITY_PRINCIPAL + "=ann",
                "user.ann.password=pass:env:not a variable",
                "clientID=shop",
                "user.ann.roles=all",
                "role.all.administer=*",
                "queue.orders.maxMessages=5");
        environment.put(Context.SECURITY_CREDENTIALS, "env:not a variable".toCharArray());
        try (WaybillConnectionFactory factory = factory(new InitialContext(environment), "ConnectionFactory")) {
            try (JMSContext context = factory.createContext()) {
                assertThat(context.getClientID()).isEqualTo("shop");
            }
            try (Admin admin = factory.admin()) {
                assertThat(admin.queue("orders").settings().maxMessages()).isEqualTo(5);
            }
            assertThatThrownBy(() -> factory.createContext("ann", "wrong"))
                    .isInstanceOf(JMSSecurityRuntimeException.class);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            prefech=10                                | 'prefetch'
            prefetch=many                             | 'many'
            user.ann.pasword=x                        | user.ann.password
            redeliveryPolicy.maximumRedeliveries=3    | redeliveryPolicy.maximumRedeliveries
            connectionFactory.old=tcp://localhost:61616 | connectionFactory.old
            queue.orders=                             | queue.orders
            queue.orders="orders"                     | quotes
            topic.taken=t                             | 'taken'
            """)
    void aBadKeyOrValueIsAnErrorThatNamesIt(String line, String named) {
        assertThatThrownBy(() -> context(provider, "queue.taken=q", line))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(named);
    }

    @Test
    void otherLibrariesKeysAndTheSystemPropertiesAreIgnored() throws NamingException {
        Properties environment = environment(provider, "transport.jms.SessionTransacted=true");
        environment.putAll(System.getProperties());
        assertThat(factory(new InitialContext(environment), "ConnectionFactory").getUrl())
                .isEqualTo(url);
    }

    @Test
    void aFileSavedByAWindowsEditorIsReadAsItWasMeant() throws Exception {
        String lines = "queue.größe = Größe 注文 \r\n" + FACTORY + "\r\n" + provider + "  \r\nqueue.hq=hq\\\\orders\r\n";
        for (String start : List.of("", "\uFEFF", "\uFEFF# C:\\settings\r\n", "\uFEFF\r\n")) {
            Context names = fromFile(start + lines, UTF_8, new Properties());
            assertThat(queueName(names, "größe")).isEqualTo("Größe 注文");
            assertThat(queueName(names, "hq")).isEqualTo("hq\\orders");
            assertThat(factory(names, "ConnectionFactory").getUrl()).isEqualTo(url);
        }
        assertThat(queueName(fromFile("queue.q=Größe", ISO_8859_1, environment(provider)), "q"))
                .isEqualTo("Größe");
    }

    @ParameterizedTest
    @ValueSource(strings = {"queue.hq=hq\\orders", "connectionFactory.cf=waybill:file:.\\data", "password=se\\cret"})
    void aSingleBackslashIsAnErrorThatNamesTheFileAndKeyButNotTheValue(String line) {
        assertThatThrownBy(() -> fromFile(line, UTF_8, environment(provider)))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("jndi.properties", "backslash", line.substring(0, line.indexOf('=')))
                .hasMessageNotContaining("cret");
    }

    @Test
    void aFileInUtf16IsAnErrorThatSaysSo() {
        assertThatThrownBy(() -> fromFile("\uFEFF" + provider, UTF_16LE, environment()))
                .hasMessageContaining("UTF-16");
    }

    @Test
    void referencesRebuildFactoriesAndDestinationsAndDoNotShowThePassword() throws Exception {
        try (WaybillConnectionFactory original = new WaybillConnectionFactory(url + "?user.ann.password=sesame")) {
            original.setUser("ann");
            original.setPassword("sesame");
            original.setProperty("clientId", "shop");
            assertThat(original.getReference().toString()).doesNotContain("sesame");
            try (WaybillConnectionFactory copy = (WaybillConnectionFactory) rebuilt(original.getReference());
                    JMSContext context = copy.createContext()) {
                assertThat(context.getClientID()).isEqualTo("shop");
                assertThatThrownBy(() -> copy.createContext("ann", "wrong"))
                        .isInstanceOf(JMSSecurityRuntimeException.class);
                for (Object destination : List.of(
                        context.createQueue("q"),
                        context.createTopic("t"),
                        context.createTemporaryQueue(),
                        context.createTemporaryTopic())) {
                    assertThat(rebuilt(((Referenceable) destination).getReference()))
                            .isEqualTo(destination);
                }
            }
        }
    }

    @Test
    void aContainersReferenceMayNameAJmsInterfaceAndAddItsOwnAttributes() throws Exception {
        Reference reference =
                new Reference("jakarta.jms.ConnectionFactory", WaybillObjectFactory.class.getName(), null);
        reference.add(new StringRefAddr("auth", "Container"));
        assertThatThrownBy(() -> rebuilt(reference))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("'url'");
        reference.add(new StringRefAddr("url", url));
        assertThat(((WaybillConnectionFactory) rebuilt(reference)).getUrl()).isEqualTo(url);
    }
}
