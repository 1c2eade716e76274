package io.waybill.ra;

import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.jms.destination.Destinations;
import io.waybill.message.Address;
import io.waybill.selector.Selector;
import io.waybill.settings.Setting;
import io.waybill.settings.SettingValues;
import io.waybill.settings.WaybillUrl;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.InvalidPropertyException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a bean's activation properties ask for, checked.
 *
 * @param name the destination's name, or with {@code lookup} its name in JNDI
 * @param topic what {@code destinationType} says, or null
 * @param share what {@code shareSubscriptions} says, or null
 */
record Intake(
        String name,
        boolean lookup,
        @Nullable Boolean topic,
        @Nullable String selector,
        int mode,
        boolean durable,
        @Nullable String subscription,
        @Nullable Boolean share,
        int sessions,
        int timeoutSeconds) {
    private static final int DEFAULT_SESSIONS = 15;
    private static final int MOST_SESSIONS = 1_000;

    static Intake of(WaybillActivationSpec spec) throws InvalidPropertyException {
        try {
            Intake intake = read(spec);
            Selector.parse(intake.selector);
            if ((intake.durable || Boolean.TRUE.equals(intake.share)) && intake.subscription == null) {
                throw new IllegalArgumentException("A durable or shared subscription needs a 'subscriptionName'.");
            }
            return intake;
        } catch (IllegalArgumentException | Refusal bad) {
            throw new InvalidPropertyException(bad.getMessage(), bad);
        }
    }

    private static Intake read(WaybillActivationSpec spec) {
        String lookup = ConnectionProperties.given(spec.getDestinationLookup());
        String name = lookup != null ? lookup : ConnectionProperties.given(spec.getDestination());
        if (name == null) {
            throw new IllegalArgumentException(
                    "The bean needs the activation property 'destinationLookup' or 'destination'.");
        }
        Boolean useJndi = flag("useJNDI", spec.getUseJNDI());
        String type = ConnectionProperties.given(spec.getDestinationType());
        boolean dupsOk = Boolean.TRUE.equals(
                isSecond("acknowledgeMode", spec.getAcknowledgeMode(), "Auto-acknowledge", "Dups-ok-acknowledge"));
        return new Intake(
                name,
                lookup != null || (useJndi != null ? useJndi : name.contains("/") || name.startsWith("java:")),
                isSecond(
                        "destinationType",
                        type == null ? null : type.replaceFirst("^(jakarta|javax)\\.jms\\.", ""),
                        "Queue",
                        "Topic"),
                ConnectionProperties.given(spec.getMessageSelector()),
                dupsOk ? Session.DUPS_OK_ACKNOWLEDGE : Session.AUTO_ACKNOWLEDGE,
                Boolean.TRUE.equals(
                        isSecond("subscriptionDurability", spec.getSubscriptionDurability(), "NonDurable", "Durable")),
                ConnectionProperties.given(spec.getSubscriptionName()),
                flag("shareSubscriptions", spec.getShareSubscriptions()),
                number("maxSession", spec.getMaxSession(), DEFAULT_SESSIONS, 1, MOST_SESSIONS),
                number("transactionTimeout", spec.getTransactionTimeout(), 0, 0, Integer.MAX_VALUE));
    }

    private static @Nullable Boolean flag(String key, @Nullable String value) {
        return isSecond(key, value, "false", "true");
    }

    /** Returns which of two words {@code value} is, whatever its case and hyphens, or null if it is unset. */
    private static @Nullable Boolean isSecond(String key, @Nullable String value, String first, String second) {
        String word = ConnectionProperties.given(value);
        if (word == null) {
            return null;
        } else if (!letters(word).equals(letters(first)) && !letters(word).equals(letters(second))) {
            throw new IllegalArgumentException("The activation property '" + key + "' is " + Text.quote(word) + ". Use "
                    + first + " or " + second + ".");
        }
        return letters(word).equals(letters(second));
    }

    private static String letters(String word) {
        return word.replaceAll("[-_]", "").toLowerCase(Locale.ROOT);
    }

    private static int number(String key, @Nullable String value, int fallback, int least, int most) {
        String given = ConnectionProperties.given(value);
        return given == null ? fallback : (int) SettingValues.number(key, given, least, most);
    }

    /** Returns the destination, which is one of the client's own. */
    Destination find() throws ResourceException {
        Address address = Boolean.TRUE.equals(topic) ? Address.topic(name) : Address.queue(name);
        if (lookup) {
            try {
                address = Destinations.addressOf(WaybillActivationSpec.lookUp(name, Destination.class));
            } catch (JMSException nameless) {
                throw new InvalidPropertyException(nameless.getMessage(), nameless);
            }
        }
        if (topic != null && topic != address.isTopic()) {
            throw new InvalidPropertyException(Text.quote(name) + " is not of the bean's 'destinationType'.");
        } else if (durable && !address.isTopic()) {
            throw new InvalidPropertyException(Text.quote(name)
                    + " is a queue, so it has no durable subscription. For a topic, set 'destinationType'.");
        }
        return Destinations.of(address);
    }

    /** A durable subscription with no client id can only be a shared one. */
    boolean isShared(WaybillUrl url) {
        return share != null
                ? share
                : durable && url.settings().get(Setting.CLIENT_ID).isEmpty();
    }
}
