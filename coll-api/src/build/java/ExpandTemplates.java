import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Writes the per-type loops: {@code java ExpandTemplates.java TEMPLATES OUTPUT}.
 *
 * <p>The JIT compiler profiles and vectorises a loop only for the one type and operator that it has seen, so each
 * gets a class of its own. In a template {@code $name$} is replaced, and a line that starts with {@code ?} is kept
 * only in the classes that call a user's lambda.
 */
final class ExpandTemplates {
    private static final List<String> INTEGERS = List.of("Byte", "Char", "Short", "Int", "Long");
    private static final List<String> FLOATS = List.of("Float", "Double");
    private static final List<String> PAIRS = List.of(
            "Short Int", "Int Int", "Long Int", "Float Int", "Double Int", "Long Long", "Float Float", "Double Double");
    private static final List<Operator> ARITHMETIC = List.of(
            new Operator("Sum", "a + b"),
            new Operator("Prod", "a * b"),
            new Operator("Min", "Math.min(a, b)"),
            new Operator("Max", "Math.max(a, b)"));
    private static final List<Operator> LOGIC = List.of(
            new Operator("Land", "a != 0 && b != 0 ? 1 : 0"),
            new Operator("Lor", "(a | b) != 0 ? 1 : 0"),
            new Operator("Lxor", "(a != 0) != (b != 0) ? 1 : 0"),
            new Operator("Band", "a & b"),
            new Operator("Bor", "a | b"),
            new Operator("Bxor", "a ^ b"));

    private record Operator(String name, String expression) {}

    private final Path templates;
    private final Path output;
    private final Set<Path> written = new HashSet<>();
    private final StringBuilder catalogue = new StringBuilder();

    private ExpandTemplates(Path templates, Path output) {
        this.templates = templates;
        this.output = output;
    }

    public static void main(String[] arguments) throws IOException {
        new ExpandTemplates(Path.of(arguments[0]), Path.of(arguments[1])).expandAll();
    }

    private void expandAll() throws IOException {
        for (String type : INTEGERS) {
            primitive(type, type.equals("Long") ? "Long" : "Int");
            operators(type, LOGIC);
        }
        for (String type : FLOATS) {
            primitive(type, "Double");
            expand("ComplexProduct", "reduction", type + "ComplexProduct", words(type));
            list("Prod", type + "_COMPLEX", type + "ComplexProduct()");
            list("Sum", type + "_COMPLEX", type + "Sum()");
        }
        halves("Float16", "Float.float16ToFloat", "Float.floatToFloat16");
        halves("Bfloat16", "Rounding.bfloat16ToFloat", "Rounding.floatToBfloat16");
        for (String operator : List.of("Land", "Lor", "Lxor")) {
            list(operator, "BOOLEAN", "Byte" + operator + "()");
        }
        for (String pair : PAIRS) {
            location(pair.split(" ")[0], pair.split(" ")[1]);
        }
        expand(
                "Kernels",
                "reduction",
                "Kernels",
                Map.of("cases", catalogue.toString().strip()));
        try (var files = Files.walk(output)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (!written.contains(file)) {
                    Files.delete(file);
                }
            }
        }
    }

    private void primitive(String type, String wide) throws IOException {
        Map<String, String> words = words(type);
        expand("ArrayMemory", "memory", type + "Memory", words);
        expand("PrimitiveKernel", "reduction", type + "Kernel", words);
        operators(type, ARITHMETIC);
        String call = "function.applyAs" + wide;
        words.put("Function", wide + "BinaryOperator");
        words.put("expression", narrowed(type, wide, "flip ? " + call + "(b, a) : " + call + "(a, b)"));
        expand("Loops", "reduction", type + "Lambda", words);
    }

    private void operators(String type, List<Operator> operators) throws IOException {
        for (Operator operator : operators) {
            Map<String, String> words = words(type);
            String promoted = List.of("Byte", "Char", "Short").contains(type) ? "Int" : type;
            words.put("expression", narrowed(type, promoted, operator.expression()));
            expand("Loops", "reduction", type + operator.name(), words);
            list(operator.name(), type, type + operator.name() + "()");
        }
    }

    /** Writes the loops of a format that is kept in shorts and computed in floats. */
    private void halves(String format, String widen, String narrow) throws IOException {
        for (Operator operator : ARITHMETIC) {
            Map<String, String> words = words("Short");
            String inFloats = operator.expression().replaceAll("\\b[ab]\\b", widen + "($0)");
            words.put("expression", narrow + "(" + inFloats + ")");
            expand("Loops", "reduction", format + operator.name(), words);
            list(operator.name(), format, format + operator.name() + "()");
        }
    }

    private void location(String value, String index) throws IOException {
        Map<String, String> words = words(value);
        words(index).forEach((name, word) -> words.put("index." + name, word));
        words.put("narrow", value.equals("Short") ? "(short) " : "");
        String name = value + index + "Location";
        expand("Location", "reduction", name, words);
        list("Minloc", value + "_" + index, name + "(false)");
        list("Maxloc", value + "_" + index, name + "(true)");
    }

    private void list(String operator, String basic, String constructor) {
        String key = (operator + " " + basic).toUpperCase(Locale.ROOT);
        catalogue.append("            case \"" + key + "\" -> new " + constructor + ";\n");
    }

    private static String narrowed(String type, String from, String expression) {
        String operand = expression.startsWith("Math.") ? expression : "(" + expression + ")";
        return type.equals(from) ? expression : "(" + type.toLowerCase(Locale.ROOT) + ") " + operand;
    }

    private static Map<String, String> words(String type) {
        String upper = type.toUpperCase(Locale.ROOT);
        return new HashMap<>(Map.of(
                "Type",
                type,
                "type",
                type.toLowerCase(Locale.ROOT),
                "floating",
                String.valueOf(FLOATS.contains(type)),
                "Box",
                Map.of("Int", "Integer", "Char", "Character").getOrDefault(type, type),
                "LAYOUT",
                "ValueLayout.JAVA_" + upper + (type.equals("Byte") ? "" : "_UNALIGNED")));
    }

    private void expand(String template, String folder, String name, Map<String, String> words) throws IOException {
        String text = Files.readString(templates.resolve(template + ".java.template"))
                .replaceAll(words.containsKey("Function") ? "(?m)^\\?" : "(?m)^\\?.*\\R", "")
                .replace("$Name$", name);
        for (Map.Entry<String, String> word : words.entrySet()) {
            text = text.replace("$" + word.getKey() + "$", word.getValue());
        }
        text = "// Generated from " + template + ".java.template: edit that file.\n" + text;
        Path file = output.resolve("dev/tutti/" + folder + "/" + name + ".java");
        written.add(file);
        // An untouched file lets Maven skip the compilation.
        if (!Files.exists(file) || !Files.readString(file).equals(text)) {
            Files.createDirectories(file.getParent());
            Files.writeString(file, text);
        }
    }
}
