/** Where the blocks of several ranks lie, for the built-in algorithms that move them together. */
package dev.tutti.base.algorithm.blocks;
