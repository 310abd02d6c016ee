package dev.tutti.jit;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Has the JIT compiler compile a method once, by itself, and not again as a part of each caller.
 *
 * <p>Left alone, it copies the whole way of a call into every method along that way and into the program's loops, and
 * starts over whenever a branch is taken for the first time. That keeps the ranks' cores busy for seconds. A call
 * instead costs about 2 ns.
 *
 * <p>A JVM flag would reach only the ranks that our launcher starts. So the build ({@code PadMethods}) appends dead code
 * to the method until it is longer than any that HotSpot inlines. Without that step it behaves the same.
 */
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface NotInlined {}
