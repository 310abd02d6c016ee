/**
 * Passes the ranks' output on, in whole lines: from each {@code RankOutput} through a {@code MergedOutput} and a
 * {@code Spool} to a {@code StandardStream}.
 */
package dev.tutti.launcher.output;
