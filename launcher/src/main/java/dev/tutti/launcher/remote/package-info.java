/** Starts ranks on other hosts, through an agent that ssh or srun runs there. */
package dev.tutti.launcher.remote;
