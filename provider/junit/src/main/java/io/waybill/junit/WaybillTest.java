package io.waybill.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Gives each test an empty queue manager of its own, and removes it afterwards. A test, its constructor and its {@code
 * BeforeEach} and {@code AfterEach} methods ask for it with a parameter of type {@link TestQueueManager}, {@link
 * io.waybill.Admin}, {@link io.waybill.WaybillConnectionFactory} or one of JMS's connection factory interfaces.
 *
 * <p>One that is asked for before any test begins, as in a {@code BeforeAll} method, is shared by the whole class.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@ExtendWith(WaybillExtension.class)
public @interface WaybillTest {
    /** Settings, each as {@code key=value}. A method's or a nested class's override those around it. */
    String[] value() default {};
}
