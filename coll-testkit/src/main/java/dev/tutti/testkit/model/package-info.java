/** The cases, and what each must give, worked out on plain arrays with none of the library's code. */
package dev.tutti.testkit.model;
