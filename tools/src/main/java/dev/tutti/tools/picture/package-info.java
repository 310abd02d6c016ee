/** Draws schedules as SVG, charts as HTML, and a progress bar. */
package dev.tutti.tools.picture;
