/** Measures the algorithms in a running job and writes rules, for {@code tutti tune}. */
package dev.tutti.tools.tune;
