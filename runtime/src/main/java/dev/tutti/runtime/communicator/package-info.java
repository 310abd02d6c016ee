/** The communicators that a program holds. They are thin fronts, which take the lock and pass each call on. */
package dev.tutti.runtime.communicator;
