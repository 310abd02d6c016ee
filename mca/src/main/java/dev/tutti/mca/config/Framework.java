package dev.tutti.mca.config;

import dev.tutti.mca.Component;

/**
 * A kind of component. Each framework has a parameter of its own name, which lists the components to use ({@code a,b})
 * or to leave out ({@code ^a,b}).
 *
 * @param name what its members return from {@link Component#framework()}
 * @param type what its members must implement
 * @param description one sentence for {@code tutti info}
 */
public record Framework(String name, Class<? extends Component> type, String description) {}
