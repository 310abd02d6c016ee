/** Lists components and parameters, for {@code tutti info}. */
package dev.tutti.tools.info;
