/** Reads lists of hosts, and assigns ranks to hosts and processors. */
package dev.tutti.launcher.placement;
