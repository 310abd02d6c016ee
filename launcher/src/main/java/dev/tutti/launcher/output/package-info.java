/** Merges the ranks' output into the launcher's, in whole lines. */
package dev.tutti.launcher.output;
