package io.waybill;

import javax.naming.StringRefAddr;
import org.jspecify.annotations.Nullable;

/** Part of a JNDI reference whose content may hold a password, which {@code Reference.toString} would show. */
final class UnprintedAddress extends StringRefAddr {
    private static final long serialVersionUID = 1L;

    UnprintedAddress(String type, @Nullable String content) {
        super(type, content);
    }

    @Override
    public String toString() {
        return "Type: " + getType() + "\n";
    }
}
