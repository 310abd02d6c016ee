/** What a component implements, and how it declares and reads its parameters. */
package dev.tutti.mca;
