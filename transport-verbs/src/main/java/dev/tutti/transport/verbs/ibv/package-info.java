/** The part of libibverbs that the transport uses, as objects that can be closed. It knows nothing of ranks. */
package dev.tutti.transport.verbs.ibv;
