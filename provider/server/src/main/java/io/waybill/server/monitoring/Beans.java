package io.waybill.server.monitoring;

import static java.util.stream.Collectors.toMap;

import io.waybill.admin.QueueStatus;
import io.waybill.metrics.Monitor;
import java.lang.management.ManagementFactory;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/** Keeps a JMX bean for the queue manager, and one for each of its deepest queues. */
final class Beans implements AutoCloseable {
    private static final String MANAGER = "io.waybill:type=QueueManager";
    private static final int MOST_QUEUES = 1_000;

    private final MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    private final Monitoring monitoring;
    private final Map<String, QueueBean> queues = new HashMap<>();

    Beans(Monitoring monitoring, Monitor monitor) {
        this.monitoring = monitoring;
        register(MANAGER, new QueueManagerBean(monitoring, monitor));
        monitor.listen(reading -> show(reading.queues()));
    }

    private synchronized void show(List<QueueStatus> statuses) {
        Map<String, QueueStatus> shown = statuses.stream()
                .sorted(Comparator.comparingLong(QueueStatus::messages).reversed())
                .limit(MOST_QUEUES)
                .collect(toMap(
                        status -> "io.waybill:type=Queue,name=" + ObjectName.quote(status.name()),
                        it -> it,
                        (first, second) -> first));
        queues.keySet().stream().filter(name -> !shown.containsKey(name)).forEach(this::unregister);
        queues.keySet().retainAll(shown.keySet());
        shown.forEach((name, status) -> queues.computeIfAbsent(
                        name, it -> register(name, new QueueBean(monitoring, status)))
                .show(status));
    }

    private <T> T register(String name, T bean) {
        try {
            server.registerMBean(bean, new ObjectName(name));
            return bean;
        } catch (JMException refused) {
            throw new IllegalStateException("JMX refuses the bean " + name + ".", refused);
        }
    }

    private void unregister(String name) {
        try {
            server.unregisterMBean(new ObjectName(name));
        } catch (JMException removedByAClient) {
            // It is gone, as it should be.
        }
    }

    @Override
    public void close() {
        show(List.of());
        unregister(MANAGER);
    }
}
