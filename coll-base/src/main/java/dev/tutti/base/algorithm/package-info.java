/**
 * The catalogue of built-in algorithms. Each collective has a package below this one, with a file for each algorithm.
 */
package dev.tutti.base.algorithm;
