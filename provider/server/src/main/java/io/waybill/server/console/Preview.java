package io.waybill.server.console;

import io.waybill.admin.MessagePage;
import io.waybill.server.view.MessageView;
import jakarta.jms.JMSException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A page of messages as the console shows it: long text is cut, and numbers that JavaScript would round are text. */
final class Preview {
    private static final int LONGEST_BODY = 16_384;
    private static final int LONGEST_PROPERTY = 2_048;

    private Preview() {}

    static Map<String, Object> of(MessagePage page) throws JMSException {
        List<Map<String, @Nullable Object>> items = new ArrayList<>();
        for (MessagePage.Item item : page.items()) {
            items.add(of(item));
        }
        return Map.of("items", items, "next", String.valueOf(page.next()), "examined", page.examined());
    }

    private static Map<String, @Nullable Object> of(MessagePage.Item item) throws JMSException {
        MessageView view = new MessageView(item.message());
        Map<String, String> properties = new TreeMap<>();
        view.properties().forEach((name, value) -> properties.put(name, cut(String.valueOf(value), LONGEST_PROPERTY)));
        String body = view.text();
        Map<String, @Nullable Object> fields = view.fields();
        fields.put("properties", properties);
        fields.put("body", cut(body, LONGEST_BODY));
        fields.put("bodyCut", body.length() > LONGEST_BODY);
        fields.put("bodyOmitted", item.bodyOmitted());
        fields.put("sighting", item.sighting());
        return fields;
    }

    private static String cut(String text, int longest) {
        return text.length() > longest ? text.substring(0, longest) + "…" : text;
    }
}
