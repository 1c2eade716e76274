package io.waybill.security.rights;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.Admin;
import io.waybill.Msmq;
import io.waybill.QueueInfo;
import io.waybill.QueueSettings;
import jakarta.jms.JMSException;
import java.io.ByteArrayOutputStream;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AdministerRightTest extends RightsFixture {
    private static final QueueSettings TINY = QueueSettings.DEFAULTS.withMaxMessages(1);

    @Test
    void eachCallNeedsTheRightOnThatQueue() throws JMSException {
        send(root, "open");
        send(root, "secret");
        for (Map.Entry<String, String> attempt :
                Map.of("creator", "open", "nobody", "open", "keeper", "secret").entrySet()) {
            Admin user = admin(attempt.getKey());
            String queue = attempt.getValue();
            QueueInfo before = admin.queue(queue);
            assertDenied(() -> user.queue(queue));
            assertDenied(() -> user.configureQueue(queue, TINY));
            assertDenied(() -> user.purgeQueue(queue));
            assertDenied(() -> user.purgeQueue(".\\private$\\" + queue));
            assertDenied(() -> user.purgeQueue(queue + ";JOURNAL"));
            assertDenied(() -> user.deleteQueue(queue));
            assertDenied(() -> user.purgeQueue(Msmq.SYSTEM_DEADLETTER));
            assertThat(admin.queue(queue)).isEqualTo(before);
        }
    }

    @Test
    void aBackupTakesTheRightOnEveryName() throws Exception {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        assertDenied(() -> admin("keeper").backup(out));
        assertThat(out.size()).isZero();
        assertThat(admin.backup(out)).isPositive();
    }

    @Test
    void theRightAllowsEachCall() throws JMSException {
        send(root, "open");
        Admin keeper = admin("keeper");
        keeper.configureQueue("open", TINY);
        assertThat(keeper.queue("open").settings()).isEqualTo(TINY);
        assertThat(keeper.purgeQueue("open")).isOne();
        keeper.deleteQueue("open");
        assertThat(listedFor("root")).doesNotContain("open");
    }

    @Test
    void creatingIsARightOfItsOwn() throws JMSException {
        assertDenied(() -> admin("worker").createQueue("open.new"));
        assertDenied(() -> admin("keeper").createQueue("open.new"));
        assertDenied(() -> admin("creator").createQueue("other"));
        admin("creator").createQueue("open.new");
        assertThat(listedFor("root")).contains("open.new").doesNotContain("other");
    }

    @Test
    void aListingShowsOnlyWhatTheUserAdministers() throws JMSException {
        assertThat(listedFor("root")).contains("open", "secret", Msmq.SYSTEM_DEADLETTER);
        assertThat(listedFor("keeper")).contains("open", "open;JOURNAL").allMatch(name -> name.startsWith("open"));
        assertThat(listedFor("creator")).isEmpty();
    }

    @Test
    void aQueuesDeadLettersCannotBeAimedAtAForbiddenQueue() throws JMSException {
        QueueSettings aimed = QueueSettings.DEFAULTS.withDeadLetterQueue("secret");
        assertDenied(() -> admin("creator").createQueue("open.new", aimed));
        assertDenied(() -> admin("keeper").configureQueue("open", aimed));
        assertDenied(() -> admin("keeper").configureQueue("open", aimed.withDeadLetterQueue(".\\SECRET")));

        assertDenied(() -> admin("keeper").configureQueue("open", aimed.withDeadLetterQueue("open.absent")));

        admin("creator").createQueue("open.new", aimed.withDeadLetterQueue("open.acks"));
        admin("keeper").configureQueue("open.poison", aimed.withMaxDeliveries(3));
        assertThat(admin.queue("open.poison").settings().maxDeliveries()).isEqualTo(3);
    }
}
