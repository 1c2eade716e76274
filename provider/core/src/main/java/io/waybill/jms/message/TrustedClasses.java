package io.waybill.jms.message;

import java.util.List;
import java.util.Map;

/** The classes that a received {@code ObjectMessage} may hold: the JDK's values and collections, and the user's choice. */
final class TrustedClasses {
    private final List<String> packages;

    TrustedClasses(List<String> trustedPackages) {
        packages = List.copyOf(trustedPackages);
    }

    boolean allows(Class<?> type) {
        if (type.isArray()) {
            // An array runs no code, and each of its elements is checked in turn.
            return true;
        }
        String name = type.getName();
        if (type.isPrimitive() || (name.startsWith("java.") && (type.isEnum() || Jdk.allows(name)))) {
            return true;
        }
        for (String entry : packages) {
            if (entry.equals("*")
                    || isWithin(name, entry.endsWith(".*") ? entry.substring(0, entry.length() - 2) : entry)) {
                return true;
            }
        }
        return false;
    }

    /** Returns whether the class is {@code scope} itself, nested in it, or in that package or one below. */
    private static boolean isWithin(String className, String scope) {
        return className.startsWith(scope)
                && (className.length() == scope.length() || ".$".indexOf(className.charAt(scope.length())) >= 0);
    }

    /** Loaded with the first object that is read. */
    private static final class Jdk {
        private static final Map<String, String> NAMES_BY_PACKAGE = Map.of(
                "java.lang",
                " Boolean Byte Character Double Enum Float Integer Long Number Short String StringBuffer StringBuilder ",
                "java.math",
                " BigDecimal BigInteger MathContext ",
                "java.net",
                " URI ",
                "java.sql",
                " Date Time Timestamp ",
                "java.util",
                " AbstractMap ArrayDeque ArrayList Arrays BitSet Collections CollSer Currency Date EnumMap EnumSet HashMap"
                        + " HashSet Hashtable IdentityHashMap ImmutableCollections JumboEnumSet LinkedHashMap"
                        + " LinkedHashSet LinkedList Locale PriorityQueue Properties RegularEnumSet Stack TreeMap TreeSet"
                        + " UUID Vector ",
                "java.util.concurrent",
                " ConcurrentHashMap ConcurrentLinkedDeque ConcurrentLinkedQueue ConcurrentSkipListMap"
                        + " ConcurrentSkipListSet CopyOnWriteArrayList CopyOnWriteArraySet ",
                "java.util.concurrent.atomic",
                " AtomicBoolean AtomicInteger AtomicLong ",
                // The serial form of ConcurrentHashMap holds locks.
                "java.util.concurrent.locks",
                " AbstractOwnableSynchronizer AbstractQueuedSynchronizer ReentrantLock ");

        static boolean allows(String className) {
            int dot = className.lastIndexOf('.');
            int nested = className.indexOf('$');
            String outermost = className.substring(dot + 1, nested > dot ? nested : className.length());
            return className.startsWith("java.time.")
                    || NAMES_BY_PACKAGE
                            .getOrDefault(className.substring(0, dot), "")
                            .contains(" " + outermost + " ");
        }
    }
}
