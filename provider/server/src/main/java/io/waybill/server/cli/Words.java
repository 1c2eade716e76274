package io.waybill.server.cli;

import io.waybill.admin.ConsumerInfo;
import io.waybill.admin.Sighting;
import io.waybill.admin.Traffic;
import io.waybill.error.Text;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Writes values for a person. */
final class Words {
    private static final List<String> SIZES = List.of("KiB", "MiB", "GiB", "TiB", "PiB", "EiB");

    private Words() {}

    static String orDash(@Nullable Object value) {
        return value == null ? "-" : value.toString();
    }

    /** Returns {@code NO_CONSUMER} as "no consumer". */
    static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    static String time(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    static String age(@Nullable Duration age) {
        if (age == null) {
            return "-";
        } else if (age.toDays() > 0) {
            return age.toDays() + "d" + age.toHoursPart() + "h";
        } else if (age.toHours() > 0) {
            return age.toHours() + "h" + age.toMinutesPart() + "m";
        }
        return (age.toMinutes() > 0 ? age.toMinutes() + "m" : "") + age.toSecondsPart() + "s";
    }

    static String size(long bytes) {
        int power = bytes < 1_024 ? 0 : (63 - Long.numberOfLeadingZeros(bytes)) / 10;
        return power == 0
                ? bytes + " B"
                : String.format(Locale.ROOT, "%.1f %s", bytes / Math.pow(1_024, power), SIZES.get(power - 1));
    }

    static String of(Traffic traffic) {
        return traffic.arrived() + " arrived, " + traffic.consumed() + " consumed, " + traffic.removed() + " removed, "
                + traffic.redelivered() + " redelivered";
    }

    /** Says what a sighting is and what it waits for. */
    static String of(Sighting sighting) {
        String what = sighting.kind() == Sighting.Kind.MESSAGE || sighting.kind() == Sighting.Kind.JOURNAL_COPY
                ? of(sighting.kind())
                : of(sighting.kind()) + " " + sighting.messageClass() + (sighting.inDoubt() ? " (in doubt)" : "");
        String state = switch (sighting.state()) {
            case WAITING -> sighting.kind() == Sighting.Kind.MESSAGE ? ", waiting" : "";
            case DELAYED, BACKING_OFF ->
                ", " + of(sighting.state())
                        + (sighting.availableAt() == null ? "" : " until " + time(sighting.availableAt()));
            case HELD -> ", held" + (sighting.consumer() == null ? "" : " by " + of(sighting.consumer()));
            case PREPARED_RECEIVE -> ", received by a prepared branch";
            case PREPARED_SEND -> ", sent by a prepared branch";
            case HANDED_ON -> ", handed on, with no word yet of its fate";
            case OUTGOING -> ", on its way to " + Text.quote(sighting.destination());
        };
        return what
                + state
                + (sighting.deliveries() == 0 ? "" : ", failed deliveries: " + sighting.deliveries())
                + (sighting.expiresAt() == null ? "" : ", expires " + time(sighting.expiresAt()));
    }

    private static String of(ConsumerInfo consumer) {
        return "consumer " + consumer.id() + (consumer.user() == null ? "" : " of " + Text.quote(consumer.user()))
                + (consumer.address() == null ? "" : " at " + consumer.address());
    }
}
