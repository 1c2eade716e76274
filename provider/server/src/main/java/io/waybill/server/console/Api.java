package io.waybill.server.console;

import com.sun.net.httpserver.HttpExchange;
import io.waybill.Admin;
import io.waybill.error.ErrorCode;
import io.waybill.server.monitoring.Monitoring;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds out who makes a call, and carries it out over a connection of that user's. Only the pages rely on its shapes. */
record Api(Logins logins, Monitoring monitoring) {
    void answer(String call, HttpExchange exchange) throws IOException, InterruptedException {
        Arguments arguments = Arguments.of(exchange);
        Answer answer = new Answer(exchange);
        try {
            answer.succeed(
                    carryOut(call, arguments, exchange.getRequestHeaders().getFirst("Authorization"), answer));
        } catch (Rejection rejection) {
            answer.fail(rejection.status(), rejection.getMessage());
        } catch (JMSSecurityException denied) {
            answer.fail(403, denied.getMessage());
        } catch (JMSException refused) {
            boolean away = ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE.name().equals(refused.getErrorCode());
            answer.fail(away ? 503 : 400, refused.getMessage());
        } catch (IllegalArgumentException bad) {
            answer.fail(400, bad.getMessage());
        } catch (UncheckedIOException hungUp) {
            throw hungUp.getCause();
        }
    }

    private @Nullable Object carryOut(String call, Arguments arguments, @Nullable String authorization, Answer answer)
            throws JMSException, InterruptedException {
        return switch (call) {
            case "has-users" -> logins.hasUsers();
            case "redeem" -> logins.redeem(arguments.text("ticket")).token();
            case "log-in" ->
                logins.logIn(arguments.text("user"), arguments.text("password")).token();
            default -> carryOut(call, arguments, logins.find(authorization), answer);
        };
    }

    private @Nullable Object carryOut(String call, Arguments arguments, Logins.Session session, Answer answer)
            throws JMSException {
        if (call.equals("session")) {
            return Map.of("user", Objects.requireNonNullElse(session.user(), ""), "server", monitoring.names());
        } else if (call.equals("log-out")) {
            logins.end(session);
            return null;
        }
        try (Admin admin = monitoring.admin(session.user())) {
            return new Calls(admin, monitoring, arguments, answer).make(call);
        }
    }
}
