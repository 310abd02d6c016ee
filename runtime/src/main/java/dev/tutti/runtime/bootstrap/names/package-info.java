/** The names under which ranks publish their ports: the table at the coordinator, and the requests to it. */
package dev.tutti.runtime.bootstrap.names;
