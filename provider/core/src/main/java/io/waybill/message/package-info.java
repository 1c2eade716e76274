/**
 * A message as the queue manager sees it: bytes encoded once at send, and what is stamped beside them. It knows no JMS
 * type. Everything here is immutable and shared between threads; nobody may write to an array that it holds.
 */
@NullMarked
package io.waybill.message;

import org.jspecify.annotations.NullMarked;
