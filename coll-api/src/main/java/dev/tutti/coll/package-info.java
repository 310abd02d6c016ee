/**
 * What a coll plugin implements: a {@link dev.tutti.coll.CollComponent} makes an {@link dev.tutti.coll.Offer} for each
 * communicator, its {@link dev.tutti.coll.CollModule} turns each call into a {@link dev.tutti.coll.Task}, and the task
 * talks to the other ranks on a channel. Tutti implements the contexts and channels, and may add methods to them.
 */
package dev.tutti.coll;
