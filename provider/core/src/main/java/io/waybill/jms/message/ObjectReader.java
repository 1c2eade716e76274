package io.waybill.jms.message;

import io.waybill.error.Text;
import io.waybill.jms.errors.JmsErrors;
import jakarta.jms.MessageFormatException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Deserialises one body through the thread's context class loader, within the allow-list and the size limits. */
final class ObjectReader extends ObjectInputStream {
    static final int MAX_DEPTH = 100;

    // A hash table may have several empty slots for each byte of its serial form.
    private static final int SLOTS_PER_BYTE = 4;
    private static final int SPARE_SLOTS = 65_536;

    private ObjectReader(byte[] body) throws IOException {
        super(new ByteArrayInputStream(body));
    }

    /** Reads the object in {@code body}; {@code trusted} is null for bytes that never left the application. */
    static @Nullable Serializable read(byte[] body, @Nullable TrustedClasses trusted) throws MessageFormatException {
        Guard guard = trusted == null ? null : new Guard(trusted, body.length);
        try (ObjectReader in = new ObjectReader(body)) {
            if (guard != null) {
                in.setObjectInputFilter(ObjectInputFilter.merge(guard, in.getObjectInputFilter()));
            }
            Serializable object = (Serializable) in.readObject();
            if (guard != null && guard.objection != null) {
                throw new InvalidObjectException("a class's readObject method ignored the refusal");
            }
            return object;
        } catch (IOException | ClassNotFoundException | RuntimeException failure) {
            String reason = guard == null || guard.objection == null ? failure.toString() : guard.objection;
            throw JmsErrors.causedBy(unreadable(reason), failure);
        } catch (StackOverflowError endless) {
            throw unreadable("it is nested too deeply, or a hashed collection in it contains itself");
        }
    }

    private static MessageFormatException unreadable(String reason) {
        return new MessageFormatException("The message's object was not deserialised: " + Text.printable(reason));
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass description) throws IOException, ClassNotFoundException {
        try {
            return Class.forName(
                    description.getName(), false, Thread.currentThread().getContextClassLoader());
        } catch (ClassNotFoundException notInContext) {
            return super.resolveClass(description);
        }
    }

    private static final class Guard implements ObjectInputFilter {
        private final TrustedClasses trusted;
        private long slotsLeft;
        private @Nullable String objection;

        Guard(TrustedClasses trusted, int bodyBytes) {
            this.trusted = trusted;
            this.slotsLeft = (long) SLOTS_PER_BYTE * bodyBytes + SPARE_SLOTS;
        }

        @Override
        public Status checkInput(FilterInfo info) {
            if (objection == null) {
                objection = objectTo(info);
            }
            return objection == null ? Status.ALLOWED : Status.REJECTED;
        }

        private @Nullable String objectTo(FilterInfo info) {
            Class<?> type = info.serialClass();
            if (info.depth() > MAX_DEPTH) {
                return "it is nested more than " + MAX_DEPTH + " deep";
            } else if (type == null) {
                return null;
            } else if (!trusted.allows(type)) {
                String scope = type.getPackageName().isEmpty() ? type.getName() : type.getPackageName();
                return "the class " + type.getName() + " is not trusted. If it is safe, add " + scope
                        + " to the setting trustedPackages";
            } else if (info.arrayLength() > 0) {
                // An array is allocated before it is read, so a few bytes could otherwise claim gigabytes.
                slotsLeft -= info.arrayLength() * (type.getComponentType().isPrimitive() ? SLOTS_PER_BYTE : 1);
            }
            return slotsLeft < 0 ? "its arrays claim more elements than the body can hold" : null;
        }
    }
}
