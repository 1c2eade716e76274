package io.waybill.engine;

import io.waybill.message.Envelope;
import io.waybill.selector.Selector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the subscriptions that a published message is for. */
final class Topics {

    private final Map<String, Audience> byTopic = new HashMap<>();
    private final Map<String, TopicPattern> wildcards = new HashMap<>();

    /** The subscriptions to one name. Those whose selector demands an equality are found by its value. */
    private static final class Audience {
        final Set<MessageQueue> all = new LinkedHashSet<>();
        final List<MessageQueue> unindexed = new ArrayList<>();
        final Map<String, Map<Object, List<MessageQueue>>> byEquality = new HashMap<>();

        void collect(Envelope envelope, String origin, List<MessageQueue> matching) {
            collect(unindexed, envelope, origin, matching);
            for (Map.Entry<String, Map<Object, List<MessageQueue>>> index : byEquality.entrySet()) {
                Object key = Selector.key(envelope, index.getKey());
                collect(index.getValue().getOrDefault(key, List.of()), envelope, origin, matching);
            }
        }

        private static void collect(List<MessageQueue> from, Envelope envelope, String origin, List<MessageQueue> to) {
            for (MessageQueue queue : from) {
                if (subscriberOf(queue).accepts(envelope, origin)) {
                    to.add(queue);
                }
            }
        }
    }

    static Subscriber subscriberOf(MessageQueue queue) {
        return Objects.requireNonNull(queue.subscriber);
    }

    private static Selector.@Nullable Equality equalityOf(MessageQueue queue) {
        Selector selector = subscriberOf(queue).selector();
        return selector == null ? null : selector.equality();
    }

    void add(MessageQueue queue) {
        String topic = subscriberOf(queue).topic();
        Audience audience = byTopic.computeIfAbsent(topic, name -> new Audience());
        audience.all.add(queue);
        if (TopicPattern.isWildcard(topic)) {
            wildcards.put(topic, new TopicPattern(topic));
        }
        Selector.Equality equality = equalityOf(queue);
        if (equality == null) {
            audience.unindexed.add(queue);
        } else {
            audience.byEquality
                    .computeIfAbsent(equality.identifier(), identifier -> new HashMap<>())
                    .computeIfAbsent(equality.key(), key -> new ArrayList<>(1))
                    .add(queue);
        }
    }

    void remove(MessageQueue queue) {
        String topic = subscriberOf(queue).topic();
        Audience audience = Objects.requireNonNull(byTopic.get(topic));
        audience.all.remove(queue);
        Selector.Equality equality = equalityOf(queue);
        if (audience.all.isEmpty()) {
            byTopic.remove(topic);
            wildcards.remove(topic);
        } else if (equality == null) {
            audience.unindexed.remove(queue);
        } else {
            audience.byEquality.computeIfPresent(equality.identifier(), (identifier, index) -> {
                index.computeIfPresent(
                        equality.key(), (key, same) -> same.remove(queue) && same.isEmpty() ? null : same);
                return index.isEmpty() ? null : index;
            });
        }
    }

    List<MessageQueue> subscriptionsTo(String topic) {
        Audience audience = byTopic.get(topic);
        return audience == null ? List.of() : List.copyOf(audience.all);
    }

    boolean isSubscribed(String topic) {
        return byTopic.containsKey(topic);
    }

    List<MessageQueue> matching(String topic, Envelope envelope, String origin) {
        List<MessageQueue> matching = new ArrayList<>();
        if (!wildcards.isEmpty() && !topic.startsWith(PathName.TEMPORARY_PREFIX)) {
            String[] words = TopicPattern.words(topic);
            wildcards.forEach((name, pattern) -> {
                if (pattern.matches(words)) {
                    Objects.requireNonNull(byTopic.get(name)).collect(envelope, origin, matching);
                }
            });
        }
        Audience exact = byTopic.get(topic);
        if (exact != null) {
            exact.collect(envelope, origin, matching);
        }
        return matching;
    }
}
