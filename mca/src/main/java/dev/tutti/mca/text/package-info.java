/** Reads what users type: sizes, durations and misspelt names. */
package dev.tutti.mca.text;
