package io.waybill.server.cli;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.settings.SettingValues;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which acknowledgments {@code send} asks for, and whether it waits for them. */
final class FateOptions {
    @Option(
            names = "--ack",
            paramLabel = "FLAG",
            split = ",",
            order = 40,
            description = "Acknowledgments to ask for: ${COMPLETION-CANDIDATES}.")
    List<Ack> acks = new ArrayList<>();

    @Option(names = "--admin-queue", paramLabel = "QUEUE", order = 41, description = "The queue that gets them.")
    @Nullable
    String adminQueue;

    @Option(
            names = "--wait",
            order = 42,
            description = "Wait for the message's fate and print it. Alone, it implies --ack full-receive.")
    boolean waits;

    @Option(names = "--timeout", paramLabel = "TIME", order = 43, description = "How long to wait. Default: no limit.")
    @Nullable
    Duration timeout;

    @Option(
            names = "--copies",
            paramLabel = "N",
            order = 44,
            description = "How many fates to wait for. Default: one for each name in DESTINATION. A topic or a "
                    + "distribution list needs it.")
    @Nullable
    Integer copies;

    int flags() {
        return waits && acks.isEmpty() ? Msmq.ACK_FULL_RECEIVE : Ack.flags(acks);
    }

    void check() {
        if (waits) {
            MessageVerb.require(
                    Ack.FULL_RECEIVE.isWithin(flags()) || Ack.FULL_REACH_QUEUE.isWithin(flags()),
                    "--wait must hear of both success and failure. Use --ack full-receive or full-reach-queue.");
            MessageVerb.require(copies == null || copies > 0, "--copies takes a number from 1.");
        } else {
            MessageVerb.require(timeout == null && copies == null, "--timeout and --copies need --wait.");
            MessageVerb.require(
                    acks.isEmpty() || adminQueue != null, "--ack needs --wait, or an --admin-queue to send them to.");
        }
    }

    /** Returns how many copies of a message to {@code destination} will each meet a fate. */
    int copies(String destination, boolean topic) {
        if (copies != null) {
            return copies;
        }
        List<String> names = SettingValues.list(destination);
        MessageVerb.require(
                !topic
                        && names.stream()
                                .noneMatch(name -> name.toUpperCase(Locale.ROOT).contains("DL=")),
                "Each subscription, and each queue of a list, has a fate of its own. Say how many with --copies.");
        return Set.copyOf(names).size();
    }

    /** Returns whether no acknowledgment that was asked for can follow one of this class. */
    boolean isLast(MessageClass fate) {
        return fate != MessageClass.ACK_REACH_QUEUE || !Ack.FULL_RECEIVE.isWithin(flags());
    }
}
