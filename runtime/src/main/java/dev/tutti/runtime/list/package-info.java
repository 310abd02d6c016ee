/** A doubly linked list that allocates nothing, for the queues on the way of a call. */
package dev.tutti.runtime.list;
