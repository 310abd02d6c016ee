/**
 * One-sided access. An access is done directly where the target's memory is mapped, by RDMA where it is registered, and
 * otherwise by the active messages of {@code RmaProtocol}. {@code Windows} creates windows, and {@code RankWindow} is
 * the public object.
 */
package dev.tutti.runtime.window;
