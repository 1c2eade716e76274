/** A step of the build, on Maven's thread. It reads the catalogue of settings, and is left out of the jar. */
@NullMarked
package io.waybill.spring.metadata;

import org.jspecify.annotations.NullMarked;
