/** Users and their rights. It uses settings and errors; its types are safe for any thread. */
@NullMarked
package io.waybill.security;

import org.jspecify.annotations.NullMarked;
