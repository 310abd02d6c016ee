/** Computes the time that a schedule takes on a model of a network. */
package dev.tutti.tools.cost;
