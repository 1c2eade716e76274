/** Settings and URLs: their names, defaults and checks. It uses only {@code error}; its types are immutable. */
@NullMarked
package io.waybill.settings;

import org.jspecify.annotations.NullMarked;
