package io.waybill.server.console;

import io.waybill.Admin;
import io.waybill.admin.LinkAdmin;
import io.waybill.admin.ProgressListener;
import io.waybill.admin.Selection;
import io.waybill.metrics.Reading;
import io.waybill.server.monitoring.Monitoring;
import io.waybill.server.view.Fields;
import jakarta.jms.JMSException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the pages can ask of the administration interface, which checks the user's rights. */
record Calls(Admin admin, Monitoring monitoring, Arguments arguments, ProgressListener progress) {
    @Nullable
    Object make(String call) throws JMSException {
        String queue = arguments.text("queue");
        String to = arguments.text("to");
        return switch (call) {
            case "overview" -> overview();
            case "queues" -> admin.queueStatuses();
            case "queue" -> admin.queueDetail(queue);
            case "browse" ->
                Preview.of(admin.browse(
                        queue, arguments.text("selector"), arguments.number("position"), arguments.count("limit")));
            case "track" -> admin.track(arguments.text("id"), progress);
            case "dead-letters" -> deadLetters();
            case "replay" -> admin.replay(selection(), to.isEmpty() ? null : to, progress);
            case "move" -> admin.move(selection(), to, progress);
            case "discard" -> admin.discard(selection(), progress);
            case "links" -> links(admin.links());
            case "branches" -> admin.branches();
            case "branch" -> admin.branch(arguments.text("xid"));
            case "group" -> admin.cluster();
            case "audit" -> admin.auditLog();
            default -> {
                change(call, queue);
                yield null;
            }
        };
    }

    private void change(String call, String queue) throws JMSException {
        switch (call) {
            case "pause" -> admin.pauseQueue(queue);
            case "resume" -> admin.resumeQueue(queue);
            case "drop-consumer" -> admin.dropConsumer(queue, arguments.number("consumer"));
            case "commit" -> admin.commitBranch(arguments.text("xid"));
            case "rollback" -> admin.rollbackBranch(arguments.text("xid"));
            case "forget" -> admin.forgetBranch(arguments.text("xid"));
            default -> throw new Rejection(404, "There is no such call.");
        }
    }

    /** The history and the certificates are for those who may see the statistics. */
    private Map<String, @Nullable Object> overview() throws JMSException {
        Reading reading = Reading.of(admin);
        boolean seesAll = reading.statistics() != null;
        Map<String, @Nullable Object> fields = Fields.of(reading);
        fields.put("history", seesAll ? monitoring.history() : List.of());
        fields.put("certificates", seesAll ? monitoring.certificates() : Map.of());
        return fields;
    }

    private List<?> deadLetters() throws JMSException {
        return admin.deadLetters(null, progress).stream()
                .map(group -> Map.of("group", group, "selector", group.selector()))
                .toList();
    }

    private static Map<String, Object> links(LinkAdmin links) throws JMSException {
        return Map.of("identity", links.identity(), "peers", links.peers(), "lists", links.lists());
    }

    private Selection selection() {
        return new Selection(
                arguments.text("queue"),
                arguments.text("selector"),
                Duration.ofMinutes(arguments.count("olderThanMinutes")),
                arguments.number("limit"),
                arguments.count("perSecond"),
                arguments.flag("inDoubt"),
                arguments.flag("dryRun"));
    }
}
