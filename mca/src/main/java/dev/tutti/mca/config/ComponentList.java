package dev.tutti.mca.config;

import dev.tutti.mca.Choice;
import dev.tutti.mca.Parameter;
import dev.tutti.mca.text.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** The value of a framework's own parameter: the components to use, or those to leave out. */
record ComponentList(boolean excludes, List<String> names) {
    /** Refuses one name of a list. Its message already suggests the nearest. */
    static final class UnknownComponentException extends IllegalArgumentException {
        UnknownComponentException(String message) {
            super(message);
        }
    }

    static Parameter<ComponentList> parameter(Framework framework, List<InstalledComponent> all) {
        List<Choice> members = new ArrayList<>();
        List<String> known = new ArrayList<>();
        for (InstalledComponent each : all) {
            if (each.framework().equals(framework.name())) {
                members.add(new Choice(each.name(), each.description()));
                known.add(each.name());
            }
        }
        return Parameter.of(framework.name(), "list", "", text -> parse(text).among(known, framework))
                .choices(members)
                .comparedBy(list -> String.join(",", list.allowed(known)))
                .help("The " + framework.name() + " components to use (a,b) or to leave out (^a,b). Empty means all.");
    }

    /** Reads {@code a,b}, {@code ^a,b} or {@code ^a,^b}. */
    static ComponentList parse(String text) {
        boolean excludes = text.startsWith("^");
        List<String> names = new ArrayList<>();
        int carets = 0;
        for (String item : text.toLowerCase(Locale.ROOT).split(",", -1)) {
            String name = item.strip();
            if (name.startsWith("^")) {
                carets++;
                name = name.substring(1).strip();
            }
            if (!name.isEmpty()) {
                names.add(name);
            }
        }
        if (carets > (excludes ? 1 : 0) && carets != names.size()) {
            throw new IllegalArgumentException("a list cannot both include and exclude. Write the components to use"
                    + " (a,b), or one ^ and then those to leave out (^a,b)");
        }
        return new ComponentList(carets > 0, List.copyOf(names));
    }

    boolean allows(String name) {
        return names.isEmpty() || names.contains(name) != excludes;
    }

    boolean requests(String name) {
        return !excludes && names.contains(name);
    }

    String text() {
        StringJoiner text = new StringJoiner(",", excludes ? "^" : "", "").setEmptyValue("");
        names.forEach(text::add);
        return text.toString();
    }

    private List<String> allowed(List<String> known) {
        return known.stream().filter(this::allows).toList();
    }

    private ComponentList among(List<String> known, Framework framework) {
        for (String name : names) {
            if (!known.contains(name)) {
                throw new UnknownComponentException("there is no " + framework.name() + " component \"" + name + "\". "
                        + (known.isEmpty() ? "None is installed." : Spelling.didYouMean(name, known)));
            }
        }
        return this;
    }
}
