/** Finds or compiles the user's program, and makes the ranks' class path. */
package dev.tutti.launcher.program;
