/** Ranks the algorithms by their simulated times, for {@code tutti simulate}. */
package dev.tutti.tools.simulate;
