package dev.tutti.mca.config;

import dev.tutti.mca.Component;

/**
 * A kind of component. Each framework has a parameter of its own name, which lists the components to use ({@code a,b})
 * or to leave out ({@code ^a,b}).
 *
 * @param name what its members return from {@link Component#framework()}
 * @param type what its members must implement
 * @param description one sentence for {@code tutti info}
 * @param extendsOthers whether its members are called by other components, which get them through {@link
 *     Component#boundTo}
 */
public record Framework(String name, Class<? extends Component> type, String description, boolean extendsOthers) {
    /** Declares a framework whose members Tutti itself calls. */
    public Framework(String name, Class<? extends Component> type, String description) {
        this(name, type, description, false);
    }
}
