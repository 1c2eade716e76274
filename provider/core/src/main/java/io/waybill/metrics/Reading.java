package io.waybill.metrics;

import io.waybill.Admin;
import io.waybill.admin.ClusterInfo;
import io.waybill.admin.PeerInfo;
import io.waybill.admin.QueueStatus;
import io.waybill.admin.Statistics;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one user can see of a queue manager at one moment.
 *
 * @param failure why it did not answer, or null if it did
 * @param statistics null unless it answered a user who may administer every name
 */
public record Reading(
        @Nullable String failure,
        List<QueueStatus> queues,
        @Nullable Statistics statistics,
        List<PeerInfo> peers,
        ClusterInfo cluster) {
    public static Reading of(Admin admin) throws JMSException {
        List<QueueStatus> queues = admin.queueStatuses();
        try {
            return new Reading(null, queues, admin.statistics(), admin.links().peers(), admin.cluster());
        } catch (JMSSecurityException limitedUser) {
            return new Reading(null, queues, null, List.of(), ClusterInfo.NONE);
        }
    }

    static Reading failed(String why) {
        return new Reading(why, List.of(), null, List.of(), ClusterInfo.NONE);
    }
}
