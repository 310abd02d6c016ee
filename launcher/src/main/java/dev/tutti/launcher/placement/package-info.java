/** Reads lists of hosts, and assigns ranks to them. */
package dev.tutti.launcher.placement;
