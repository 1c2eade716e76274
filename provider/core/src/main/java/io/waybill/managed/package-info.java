/**
 * What the Narayana pool and the resource adapter share: handles for borrowed objects, and named XA resources. It is
 * built on the client, needs no transaction manager's classes, and is not public API. Any thread may call it.
 */
@NullMarked
package io.waybill.managed;

import org.jspecify.annotations.NullMarked;
