package io.waybill.jms.destination;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.message.Address;
import jakarta.jms.Destination;
import jakarta.jms.IllegalStateException;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TemporaryTopic;
import jakarta.jms.Topic;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DestinationsTest {
    private static List<Destination> oneOfEachKind() {
        return Stream.of(Address.Kind.values())
                .map(kind -> Destinations.of(new Address(kind, "orders")))
                .toList();
    }

    @Test
    void equalityAndTextTellKindsApartAndNothingElse() {
        assertThat(oneOfEachKind())
                .isEqualTo(oneOfEachKind())
                .hasSameHashCodeAs(oneOfEachKind())
                .doesNotHaveDuplicates();
        assertThat(oneOfEachKind())
                .map(Object::toString)
                .containsExactly("queue:orders", "topic:orders", "temporary-queue:orders", "temporary-topic:orders");
    }

    @Test
    void aPlainDestinationIsNotTemporary() {
        assertThat(Destinations.of(Address.queue("q"))).isNotInstanceOfAny(TemporaryQueue.class, Topic.class);
        assertThat(Destinations.of(Address.topic("t"))).isNotInstanceOfAny(TemporaryTopic.class, Queue.class);
    }

    @Test
    void onlyTheOriginalOfATemporaryQueueCanDeleteIt() throws Exception {
        Address address = new Address(Address.Kind.TEMPORARY_QUEUE, "t1");
        List<Address> deleted = new ArrayList<>();
        TemporaryQueue original = (TemporaryQueue) Destinations.temporary(address, deleted::add);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(original);
        TemporaryQueue copy =
                (TemporaryQueue) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();

        assertThat(copy).isEqualTo(original);
        assertThatThrownBy(copy::delete).isInstanceOf(IllegalStateException.class);
        original.delete();
        assertThat(deleted).containsExactly(address);
    }

    @Test
    void anotherProvidersDestinationIsTakenByName() throws JMSException {
        assertThat(Destinations.addressOf((Queue) () -> "q")).isEqualTo(Address.queue("q"));
        assertThat(Destinations.addressOf((Topic) () -> "t")).isEqualTo(Address.topic("t"));
        assertThatThrownBy(() -> Destinations.addressOf(null)).isInstanceOf(InvalidDestinationException.class);
        assertThatThrownBy(() -> Destinations.addressOf(new Destination() {}))
                .isInstanceOf(InvalidDestinationException.class);
    }
}
