/** The frameworks and the job_* parameters that the runtime declares to the component architecture. */
package dev.tutti.runtime.config;
