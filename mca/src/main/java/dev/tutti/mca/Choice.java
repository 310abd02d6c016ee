package dev.tutti.mca;

/**
 * One value that a parameter accepts.
 *
 * @param name what users write
 * @param description a few words for error messages and {@code tutti info}
 */
public record Choice(String name, String description) {}
