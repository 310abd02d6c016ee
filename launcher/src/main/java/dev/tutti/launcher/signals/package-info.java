/** The signals that the launcher gets, and those that it sends to the ranks. */
package dev.tutti.launcher.signals;
