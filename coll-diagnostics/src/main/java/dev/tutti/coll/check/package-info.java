/**
 * The component {@code check}: compares each call's details between ranks, and finds buffers that change while they are
 * sent.
 */
package dev.tutti.coll.check;
