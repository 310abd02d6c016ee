/**
 * The transport {@code verbs}. Each pair of ranks has up to three reliable connections, one for each {@code Lane}:
 * frames, one-sided operations, and RDMA reads of long messages.
 */
package dev.tutti.transport.verbs;
