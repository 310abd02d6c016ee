/** The program's sends, receives and probes: it checks their arguments and hands them to the message layer. */
package dev.tutti.runtime.pointtopoint;
