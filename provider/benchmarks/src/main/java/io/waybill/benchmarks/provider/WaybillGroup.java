package io.waybill.benchmarks.provider;

import io.waybill.admin.ClusterInfo;
import io.waybill.cluster.Node;
import io.waybill.settings.WaybillUrl;
import java.time.InstantSource;

/** One of three Waybill nodes. It is apart so that no other trial needs Ratis. */
final class WaybillGroup {
    private WaybillGroup() {}

    /** The first node founds the group, and returns when the others have joined. */
    static void start(Setup setup) throws InterruptedException {
        StringBuilder url = new StringBuilder(
                "waybill:file:" + setup.data() + "?listen=" + setup.address() + "&node=n" + setup.member());
        for (int member = 0; member < setup.members(); member++) {
            url.append("&node.n").append(member).append('=').append(setup.replicationAddress(member));
        }
        Node node = Node.start(WaybillUrl.parse(url.toString()), InstantSource.system());
        while (setup.member() == 0 && !isWhole(node.cluster(), setup.members())) {
            Thread.sleep(Setup.POLL_MS);
        }
    }

    private static boolean isWhole(ClusterInfo cluster, int members) {
        return cluster.nodes().stream()
                        .filter(node -> node.role() == ClusterInfo.Role.FOLLOWER)
                        .count()
                == members - 1;
    }
}
