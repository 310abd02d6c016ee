package dev.tutti.tools;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Skips a test, or a class of them, on a machine that lacks one of these tools, and says why. With {@code
 * -Dtools.required} it fails instead. {@code -Dgroups=tools} selects all such tests.
 */
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Tag("tools")
@ExtendWith(ToolCondition.class)
public @interface Needs {
    Tool[] value();
}
