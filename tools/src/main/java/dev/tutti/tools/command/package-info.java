/** The command lines of the tools. */
package dev.tutti.tools.command;
