package io.waybill.server.monitoring;

import io.waybill.Admin;
import io.waybill.admin.QueueStatus;
import io.waybill.admin.Stall;
import io.waybill.security.Users;
import jakarta.jms.JMSException;
import java.time.Duration;
import java.util.Objects;

/** Shows the latest reading of one queue. */
final class QueueBean implements QueueMXBean {
    private final Monitoring monitoring;
    private volatile QueueStatus status;

    QueueBean(Monitoring monitoring, QueueStatus status) {
        this.monitoring = monitoring;
        this.status = status;
    }

    void show(QueueStatus latest) {
        status = latest;
    }

    @Override
    public long getMessages() {
        return status.messages();
    }

    @Override
    public long getBytes() {
        return status.bytes();
    }

    @Override
    public long getHeld() {
        return status.held();
    }

    @Override
    public int getConsumers() {
        return status.consumers();
    }

    @Override
    public long getOldestMillis() {
        return Objects.requireNonNullElse(status.oldestAge(), Duration.ZERO).toMillis();
    }

    @Override
    public long getArrived() {
        return status.traffic().arrived();
    }

    @Override
    public long getConsumed() {
        return status.traffic().consumed();
    }

    @Override
    public boolean isPaused() {
        return status.paused();
    }

    @Override
    public String getStall() {
        Stall stall = status.stall();
        return stall == null ? "" : stall.explanation();
    }

    @Override
    public void pause() {
        setPaused(true);
    }

    @Override
    public void resume() {
        setPaused(false);
    }

    @SuppressWarnings("UnusedException") // A JMX client may lack the classes of JMS, and could not read the cause.
    private void setPaused(boolean paused) {
        try (Admin admin = monitoring.admin(Users.SERVER)) {
            if (paused) {
                admin.pauseQueue(status.name());
            } else {
                admin.resumeQueue(status.name());
            }
            show(admin.queueDetail(status.name()).status());
        } catch (JMSException refused) {
            throw new IllegalStateException(refused.getMessage());
        }
    }
}
