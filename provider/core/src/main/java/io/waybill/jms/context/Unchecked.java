package io.waybill.jms.context;

import io.waybill.jms.errors.JmsErrors;
import jakarta.jms.JMSException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Calls the classic API, and throws what the simplified API throws in its place. */
final class Unchecked {
    interface Call<T> {
        @Nullable
        T call() throws JMSException;
    }

    interface Action {
        void run() throws JMSException;
    }

    private Unchecked() {}

    static <T> @Nullable T optional(Call<T> call) {
        try {
            return call.call();
        } catch (JMSException failure) {
            throw JmsErrors.unchecked(failure);
        }
    }

    static <T> T get(Call<T> call) {
        return Objects.requireNonNull(optional(call));
    }

    static void run(Action action) {
        try {
            action.run();
        } catch (JMSException failure) {
            throw JmsErrors.unchecked(failure);
        }
    }
}
