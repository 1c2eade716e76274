package io.waybill.engine;

import io.waybill.Msmq;
import io.waybill.message.Requests;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Issues the acknowledgments that senders asked for. */
final class Acknowledgments {
    private static final List<String> COPIED = List.of(Msmq.LABEL, Msmq.APP_SPECIFIC, Msmq.EXTENSION);

    final Counts issued = new Counts();
    private final Notices notices;

    Acknowledgments(Notices notices) {
        this.notices = notices;
    }

    /** Issues the acknowledgment of a fate, if the sender asked for it. */
    void issue(Fate fate) {
        Letter original = fate.letter();
        Requests requests = original.requests();
        String name = requests.adminQueue();
        if (name == null || !requests.asksFor(fate.outcome()) || original.isAcknowledgment()) {
            return;
        }
        issued.add(fate.outcome());
        Map<String, @Nullable Object> properties = new LinkedHashMap<>();
        for (String copied : COPIED) {
            Object value = fate.headers().properties().get(copied);
            if (value != null) {
                properties.put(copied, value);
            }
        }
        boolean withBody = fate.outcome().isNegative() && requests.privLevel() == 0;
        Requests own = requests.journal() == Requests.UNSET ? Requests.NONE : Requests.ofJournal(requests.journal());
        notices.post(notices.write(fate, name, withBody, own, properties), name, original);
    }
}
