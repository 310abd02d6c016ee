/** A rank's communicators as the runtime sees them: the state of each open one, and the logs of closed ones. */
package dev.tutti.runtime.registry;
