/** Asks the components for their offers, stacks their modules by priority, and explains which one gets a call. */
package dev.tutti.base.stack;
