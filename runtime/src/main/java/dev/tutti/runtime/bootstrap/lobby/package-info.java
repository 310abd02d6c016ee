/**
 * The clients of a lobby, where outsiders wait: newcomers and groups that connect, and the roots that admit or accept
 * them. The lobby itself is part of the coordinator's server.
 */
package dev.tutti.runtime.bootstrap.lobby;
