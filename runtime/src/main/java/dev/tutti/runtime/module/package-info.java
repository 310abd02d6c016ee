/** What the runtime gives to coll components: the context of each module, and the running of companions. */
package dev.tutti.runtime.module;
