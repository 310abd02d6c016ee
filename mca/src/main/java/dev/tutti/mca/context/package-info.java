/** Gives a plugin's code its own class loader as the thread's context loader. */
package dev.tutti.mca.context;
