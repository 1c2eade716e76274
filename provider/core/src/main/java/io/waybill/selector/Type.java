package io.waybill.selector;

/** What is known of an expression's value before there is a message. */
enum Type {
    BOOLEAN("a condition"),
    NUMBER("a number"),
    STRING("a string"),
    ANY("a property");

    final String description;

    Type(String description) {
        this.description = description;
    }

    static Type of(Object value) {
        if (value instanceof String) {
            return STRING;
        }
        return value instanceof Boolean ? BOOLEAN : NUMBER;
    }

    boolean mayBe(Type other) {
        return this == other || this == ANY || other == ANY;
    }
}
