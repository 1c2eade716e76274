package io.waybill.jms.context;

import static io.waybill.jms.context.Unchecked.optional;
import static io.waybill.jms.context.Unchecked.run;

import jakarta.jms.JMSConsumer;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageListener;
import org.jspecify.annotations.Nullable;

/** The simplified view of a consumer. */
final class WaybillJmsConsumer implements JMSConsumer {
    private final MessageConsumer consumer;

    WaybillJmsConsumer(MessageConsumer consumer) {
        this.consumer = consumer;
    }

    private <T> @Nullable T body(Class<T> type, long timeoutMs) {
        return optional(() -> ((ContextConsumer) consumer).receiveBody(type, timeoutMs));
    }

    @Override
    public @Nullable String getMessageSelector() {
        return optional(consumer::getMessageSelector);
    }

    @Override
    public @Nullable MessageListener getMessageListener() {
        return optional(consumer::getMessageListener);
    }

    @Override
    public void setMessageListener(@Nullable MessageListener listener) {
        run(() -> consumer.setMessageListener(listener));
    }

    @Override
    public @Nullable Message receive() {
        return optional(consumer::receive);
    }

    @Override
    public @Nullable Message receive(long timeoutMs) {
        return optional(() -> consumer.receive(timeoutMs));
    }

    @Override
    public @Nullable Message receiveNoWait() {
        return optional(consumer::receiveNoWait);
    }

    @Override
    public <T> @Nullable T receiveBody(Class<T> type) {
        return body(type, ContextConsumer.FOR_EVER);
    }

    @Override
    public <T> @Nullable T receiveBody(Class<T> type, long timeoutMs) {
        return body(type, Math.max(timeoutMs, ContextConsumer.NO_WAIT));
    }

    @Override
    public <T> @Nullable T receiveBodyNoWait(Class<T> type) {
        return body(type, ContextConsumer.NO_WAIT);
    }

    @Override
    public void close() {
        run(consumer::close);
    }
}
