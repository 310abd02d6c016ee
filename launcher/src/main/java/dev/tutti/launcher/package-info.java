/** The {@code tutti} command starts, watches and ends jobs. This package holds what all of its parts share. */
package dev.tutti.launcher;
