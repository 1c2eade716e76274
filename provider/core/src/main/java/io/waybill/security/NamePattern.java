package io.waybill.security;

/** A name in which {@code *} stands for any run of characters. Matching passes over the name once and never backtracks. */
final class NamePattern {
    private final String[] literals;

    NamePattern(String pattern) {
        literals = pattern.split("\\*", -1);
    }

    boolean matches(String name) {
        int last = literals.length - 1;
        if (last == 0) {
            return name.equals(literals[0]);
        }
        if (!name.startsWith(literals[0])) {
            return false;
        }
        int matched = literals[0].length();
        for (int i = 1; i < last; i++) {
            int found = name.indexOf(literals[i], matched);
            if (found < 0) {
                return false;
            }
            matched = found + literals[i].length();
        }
        return name.length() - matched >= literals[last].length() && name.endsWith(literals[last]);
    }
}
