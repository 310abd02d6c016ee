/** Reads unchecked values from files, variables and system properties. */
package dev.tutti.mca.source;
