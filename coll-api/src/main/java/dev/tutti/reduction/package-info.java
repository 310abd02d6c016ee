/** The loops behind {@link dev.tutti.Op}. Those for each type are generated from {@code src/main/templates}. */
package dev.tutti.reduction;
