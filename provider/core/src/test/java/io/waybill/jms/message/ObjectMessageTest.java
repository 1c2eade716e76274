package io.waybill.jms.message;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.WaybillConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Queue;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.math.BigDecimal;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Currency;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ObjectMessageTest {
    private static final AtomicBoolean DESERIALISED = new AtomicBoolean();

    static final class Telltale implements Serializable {
        private static final long serialVersionUID = 1L;

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            in.defaultReadObject();
            DESERIALISED.set(true);
        }
    }

    @BeforeEach
    void lowerTheFlag() {
        DESERIALISED.set(false);
    }

    private static ObjectMessage carried(Object object, String trustedPackages) {
        String url = "waybill:mem:" + UUID.randomUUID() + "?trustedPackages=" + trustedPackages;
        try (WaybillConnectionFactory factory = new WaybillConnectionFactory(url);
                JMSContext context = factory.createContext()) {
            Queue queue = context.createQueue("objects");
            context.createProducer().send(queue, (Serializable) object);
            return (ObjectMessage) context.createConsumer(queue).receive(10_000);
        }
    }

    @Test
    void anUntrustedClassIsRefusedByNameAloneOrInsideACollectionAndNoneOfItsCodeRuns() throws JMSException {
        for (Object body :
                List.of(new Telltale(), new ArrayList<>(List.of(new Telltale())), new Telltale[] {new Telltale()})) {
            ObjectMessage received = carried(body, "");
            assertThatThrownBy(received::getObject)
                    .isInstanceOf(MessageFormatException.class)
                    .hasMessageContainingAll(Telltale.class.getName(), "trustedPackages");
            assertThat(received.isBodyAssignableTo(Object.class)).isFalse();
        }
        assertThat(DESERIALISED).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "io.waybill.jms.message, true",
        "io.waybill, true",
        "io.waybill.*, true",
        "'com.example, io.waybill.jms.message.ObjectMessageTest', true",
        "*, true",
        "io.way, false",
        "io.waybill.jms.message.deeper, false"
    })
    void trustedPackagesCoverWholePackagesAndThoseBelowThem(String setting, boolean trusted) throws JMSException {
        assertThat(carried(new Telltale(), setting).isBodyAssignableTo(Telltale.class))
                .isEqualTo(trusted);
    }

    @Test
    void nothingIsDeserialisedUntilTheApplicationAsks() throws JMSException {
        ObjectMessage received = carried(new Telltale(), "*");
        assertThat(received.toString()).contains(received.getJMSMessageID());
        assertThat(DESERIALISED).isFalse();
        assertThat(received.getObject()).isInstanceOf(Telltale.class).isNotSameAs(received.getObject());
        assertThat(DESERIALISED).isTrue();
    }

    @Test
    void mapAndStreamBodiesRefuseAnObjectWhenItIsWritten() {
        Messages messages = new Messages(List.of("*"));
        assertThatThrownBy(() -> messages.map().setObject("o", new Telltale()))
                .isInstanceOf(MessageFormatException.class);
        assertThatThrownBy(() -> messages.stream().writeObject(new Telltale()))
                .isInstanceOf(MessageFormatException.class);
        assertThatThrownBy(() -> messages.message().setObjectProperty("o", new Telltale()))
                .isInstanceOf(MessageFormatException.class);
    }

    @Test
    @SuppressWarnings("JdkObsolete")
    void theJdksValuesAndCollectionsNeedNoSetting() throws JMSException {
        List<Object> values = List.of(
                new BigDecimal("12.50"),
                UUID.randomUUID(),
                ZonedDateTime.parse("2027-01-03T10:15:30+01:00[Europe/Paris]"),
                Timestamp.from(Instant.EPOCH),
                Currency.getInstance("EUR"),
                Locale.JAPAN,
                URI.create("urn:order:1"),
                EnumSet.of(DayOfWeek.MONDAY),
                new EnumMap<>(Map.of(TimeUnit.DAYS, 'd')),
                new HashMap<>(Map.of("a", Set.of(1L))),
                new TreeSet<>(Arrays.asList("x", "y")),
                new ConcurrentHashMap<>(Map.of(1, 2.0)),
                Collections.unmodifiableList(new LinkedList<>(List.of(true))),
                Collections.emptyMap());
        assertThat(carried(values, "").getObject()).isEqualTo(values);
        assertThat(carried(new StringBuffer("text"), "").getObject()).hasToString("text");
        assertThat(carried(new long[][] {new long[300_000]}, "").getBody(long[][].class)[0])
                .hasSize(300_000);
    }

    @Test
    void theBodyIsTheObjectAsItWasWhenSet() throws JMSException {
        ArrayList<String> lines = new ArrayList<>(List.of("first"));
        ObjectMessage message = new Messages(List.of()).object();
        message.setObject(lines);
        lines.add("second");
        assertThat(message.getObject()).isEqualTo(List.of("first"));
    }

    @Test
    void nestingIsBounded() {
        Object nested = "core";
        for (int depth = 0; depth <= ObjectReader.MAX_DEPTH; depth++) {
            nested = new Object[] {nested};
        }
        assertThatThrownBy(carried(nested, "")::getObject)
                .isInstanceOf(MessageFormatException.class)
                .hasMessageContaining("100 deep");
    }

    @Test
    void anArrayCannotClaimMoreThanTheBodyHolds() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(new long[0]);
        byte[] body = bytes.toByteArray();
        ByteBuffer.wrap(body).putInt(body.length - Integer.BYTES, Integer.MAX_VALUE - 8);
        assertThatThrownBy(() -> ObjectReader.read(body, new TrustedClasses(List.of())))
                .isInstanceOf(MessageFormatException.class)
                .hasMessageContaining("more elements than the body can hold");
    }

    @Test
    void aClassThatOnlyTheContextLoaderSeesIsLoadedThroughIt(@TempDir Path classes) throws Exception {
        Path source = Files.writeString(
                classes.resolve("Invoice.java"),
                "package billing; public class Invoice implements java.io.Serializable {}");
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-d", classes.toString(), source.toString()))
                .isZero();
        ClassLoader usual = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader application =
                new URLClassLoader(new URL[] {classes.toUri().toURL()})) {
            Class<?> invoice = application.loadClass("billing.Invoice");
            ObjectMessage received = carried(invoice.getConstructor().newInstance(), "billing");
            assertThatThrownBy(received::getObject)
                    .isInstanceOf(MessageFormatException.class)
                    .hasMessageContaining("billing.Invoice");
            Thread.currentThread().setContextClassLoader(application);
            assertThat(received.getObject()).isInstanceOf(invoice);
        } finally {
            Thread.currentThread().setContextClassLoader(usual);
        }
    }
}
