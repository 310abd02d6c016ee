/**
 * The transport {@code tcp}. Two ranks connect on first use, prove the job's secret in a {@code Handshake}, and then
 * exchange {@code Frames}.
 */
package dev.tutti.transport.tcp;
