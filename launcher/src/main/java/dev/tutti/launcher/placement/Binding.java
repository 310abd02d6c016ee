package dev.tutti.launcher.placement;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code --bind-to} says.
 *
 * @param resource what each rank is kept on; {@link Resource#NODE} lets it move
 * @param implied whether it follows from the mapping, and so is dropped on a host that has too few processors
 */
public record Binding(Resource resource, boolean implied) {
    /** Tutti always allows both. */
    private static final List<String> QUALIFIERS = List.of("overload-allowed", "if-supported");

    /** Without the option, ranks are bound to what they are mapped to, as a mapping alone would have no effect. */
    public static Binding parse(@Nullable String text, Mapping mapping) {
        Binding byDefault = new Binding(mapping.cpusPerRank() > 0 ? mapping.cpu() : mapping.resource(), true);
        if (text == null) {
            return byDefault;
        }
        Directive words = new Directive("--bind-to", text);
        String first = words.skipEmpty() ? "" : words.resourceOr("none", "slot");
        while (words.hasNext()) {
            var _ = words.keyword(QUALIFIERS);
        }
        return switch (first) {
            case "" -> byDefault;
            case "none" -> new Binding(Resource.NODE, false);
            case "slot" -> new Binding(Resource.CORE, false);
            default -> new Binding(Resource.named(first), false);
        };
    }
}
