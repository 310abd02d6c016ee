/** Makes the start-up cache, by running small jobs and recording what they load. */
package dev.tutti.launcher.training;
