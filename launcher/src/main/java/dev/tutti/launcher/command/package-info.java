/** Reads the command line of {@code tutti}, and runs its commands. */
package dev.tutti.launcher.command;
