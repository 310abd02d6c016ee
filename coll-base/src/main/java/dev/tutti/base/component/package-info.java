/** The fallback components: {@code basic}, {@code inter} and {@code self}. */
package dev.tutti.base.component;
