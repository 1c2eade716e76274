package io.waybill.engine;

import io.waybill.MessageClass;
import io.waybill.error.Text;
import io.waybill.message.Stamp;
import java.util.regex.Pattern;

/**
 * What a dead letter keeps of the final word that ended its doubt. A stamp has no field for the word's class, so that
 * opens the reason. The opening is thus a stored format: dead letters on disk and in exports depend on its wording.
 */
final class LateWord {
    private static final String OPENING = "Word came later from ";
    private static final Pattern POSITIVE = Pattern.compile(OPENING + "'[^']*': ACK_");

    private LateWord() {}

    static String reasonFor(FinalWord word) {
        return OPENING + Text.quote(word.from()) + ": "
                + word.stamp().messageClass().name() + ". " + word.reason();
    }

    /** Returns whether a dead letter was in doubt until word came that the message had got through. */
    static boolean gotThrough(Stamp stamp) {
        String reason = stamp.reason();
        // A rejection is never in doubt, and its reason is whatever the receiver wrote.
        return stamp.messageClass() != MessageClass.NACK_RECEIVE_REJECTED
                && reason != null
                && POSITIVE.matcher(reason).lookingAt();
    }
}
