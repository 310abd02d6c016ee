/** What the declaration of a parameter holds. */
package dev.tutti.mca.declaration;
