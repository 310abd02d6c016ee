/**
 * Tutti inside Spark: each task of a barrier stage is a rank. Spark's jars share packages and so cannot be modules,
 * which is why this one is not either.
 */
@NullMarked
package dev.tutti.spark;

import org.jspecify.annotations.NullMarked;
