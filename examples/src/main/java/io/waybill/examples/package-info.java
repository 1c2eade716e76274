/** Small runnable programs. Run one from the project's root with {@code mvn -q -P quickstart -Dexample=NAME}. */
@NullMarked
package io.waybill.examples;

import org.jspecify.annotations.NullMarked;
