package io.waybill.engine;

import java.util.ArrayList;
import java.util.List;

/**
 * A topic name with wildcards between its dots: {@code *} is one word, {@code #} any number of words, and {@code >} one
 * word or more.
 */
final class TopicPattern {
    private final List<String> words = new ArrayList<>();

    TopicPattern(String pattern) {
        for (String word : words(pattern)) {
            words.addAll(word.equals(">") ? List.of("*", "#") : List.of(word));
        }
    }

    static String[] words(String name) {
        return name.split("\\.", -1);
    }

    static boolean isWildcard(String name) {
        if (name.indexOf('*') < 0 && name.indexOf('#') < 0 && name.indexOf('>') < 0) {
            return false;
        }
        for (String word : words(name)) {
            if (word.equals("*") || word.equals("#") || word.equals(">")) {
                return true;
            }
        }
        return false;
    }

    /**
     * Returns a name with an asterisk for each part that can vary. No right names an asterisk literally, so one that
     * covers this name covers every topic that matches.
     */
    static String asGlob(String pattern) {
        List<String> words = new TopicPattern(pattern).words;
        int end = words.size();
        while (end > 0 && words.get(end - 1).equals("#")) {
            end--;
        }
        StringBuilder glob = new StringBuilder();
        for (int i = 0; i < end; i++) {
            // A # may stand for no word, and then its dot goes too.
            glob.append(words.get(i).equals("#") ? "*" : words.get(i) + (i < end - 1 ? "." : ""));
        }
        return end == words.size() || glob.toString().endsWith("*") ? glob.toString() : glob + "*";
    }

    /** Backtracks only to the latest {@code #}, so the cost is at most the product of the two lengths. */
    boolean matches(String[] name) {
        int at = 0;
        int lastAny = -1;
        int swallowedTo = 0;
        for (int word = 0; word < name.length; ) {
            String wanted = at < words.size() ? words.get(at) : null;
            if ("#".equals(wanted)) {
                lastAny = at++;
                swallowedTo = word;
            } else if ("*".equals(wanted) || name[word].equals(wanted)) {
                at++;
                word++;
            } else if (lastAny >= 0) {
                at = lastAny + 1;
                word = ++swallowedTo;
            } else {
                return false;
            }
        }
        while (at < words.size() && words.get(at).equals("#")) {
            at++;
        }
        return at == words.size();
    }
}
