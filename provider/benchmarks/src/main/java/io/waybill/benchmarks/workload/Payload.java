package io.waybill.benchmarks.workload;

import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Random;

/** Writes and reads the benchmark's message: a body and two properties. Each thread needs its own. */
final class Payload {
    /** The type of the body. */
    enum Kind {
        BYTES,
        TEXT,
        MAP
    }

    static final String REGION = "region";
    private static final String ID = "id";
    private static final String[] MAP_KEYS = {"a", "b", "c", "d", "e", "f", "g", "h"};

    private final Kind kind;
    private final byte[] content;
    private final byte[] buffer;
    private final String text;

    Payload(Kind kind, int size) {
        this.kind = kind;
        content = new byte[kind == Kind.MAP ? size / MAP_KEYS.length : size];
        buffer = new byte[content.length];
        Random random = new Random(size);
        random.nextBytes(content);
        for (int i = 0; kind != Kind.BYTES && i < content.length; i++) {
            content[i] = (byte) ('a' + random.nextInt(26));
        }
        text = kind == Kind.BYTES ? "" : new String(content, StandardCharsets.US_ASCII);
    }

    Payload(Trial trial) {
        this(Kind.BYTES, trial.effort().bodyBytes());
    }

    static String region(int number) {
        return "region-" + number;
    }

    Message create(Session session, long id) throws JMSException {
        return fill(blank(session), id, "region-0");
    }

    Message blank(Session session) throws JMSException {
        return switch (kind) {
            case BYTES -> session.createBytesMessage();
            case TEXT -> session.createTextMessage();
            case MAP -> session.createMapMessage();
        };
    }

    Message fill(Message message, long id, String region) throws JMSException {
        switch (kind) {
            case BYTES -> ((BytesMessage) message).writeBytes(content);
            case TEXT -> ((TextMessage) message).setText(text);
            case MAP -> {
                for (String key : MAP_KEYS) {
                    ((MapMessage) message).setString(key, text);
                }
            }
        }
        message.setLongProperty(ID, id);
        message.setStringProperty(REGION, region);
        return message;
    }

    /** Checks the whole body and returns the message's id. */
    long read(Message message) throws JMSException {
        boolean intact = switch (kind) {
            case BYTES -> isIntact((BytesMessage) message);
            case TEXT -> text.equals(((TextMessage) message).getText());
            case MAP -> isIntact((MapMessage) message);
        };
        if (!intact) {
            throw new IllegalStateException("a body arrived changed");
        }
        return message.getLongProperty(ID);
    }

    private boolean isIntact(BytesMessage message) throws JMSException {
        return message.getBodyLength() == content.length
                && message.readBytes(buffer) == content.length
                && Arrays.equals(buffer, content);
    }

    private boolean isIntact(MapMessage message) throws JMSException {
        for (String key : MAP_KEYS) {
            if (!text.equals(message.getString(key))) {
                return false;
            }
        }
        return true;
    }
}
