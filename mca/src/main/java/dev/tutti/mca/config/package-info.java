/** Combines the components that were found with the values from all sources, and checks them. */
package dev.tutti.mca.config;
