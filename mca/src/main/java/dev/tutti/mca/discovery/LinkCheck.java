package dev.tutti.mca.discovery;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.FieldRefEntry;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.net.URL;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Finds what a plugin uses and cannot have: classes that nothing provides, and parts of the API that this Tutti lacks.
 * The JVM links a call when it first runs, which could be in the middle of a collective, on one rank.
 *
 * <p>The search spreads from the components through the plugin's own classes: those in {@code classes/}, in a
 * component's package, or that mention Tutti. All that these name must be there. Libraries often name classes that they
 * can do without, so there it follows only the calls, and what is missing gets a warning.
 */
final class LinkCheck {
    private static final String API = "dev/tutti/";
    private static final int MAJOR_VERSION_OFFSET = 6;

    /** Code that catches one of these is prepared for a class to be missing. */
    private static final Set<String> HANDLERS =
            Set.of("java/lang/NoClassDefFoundError", "java/lang/LinkageError", "java/lang/ClassNotFoundException");

    /** A class that the plugin itself holds. */
    private record Bundled(ClassModel model, boolean own) {}

    private final PluginPackage plugin;
    private final IsolatedClassLoader loader;
    private final boolean lacksOptionalPlugin;
    private final Set<String> ownPackages = new HashSet<>();
    private final Map<String, Optional<Bundled>> bundled = new HashMap<>();
    private final Set<String> visited = new HashSet<>();
    private final Deque<String> pendingClasses = new ArrayDeque<>();
    private final Deque<MemberRefEntry> pendingCalls = new ArrayDeque<>();
    private final Set<String> missingApi = new TreeSet<>();

    /** Each missing class, with one that uses it. */
    private final Map<String, String> required = new TreeMap<>();

    private final Map<String, String> maybeRequired = new TreeMap<>();

    /** Takes the classes that Tutti calls. Without one of its optional dependencies, a plugin is bound to miss classes. */
    LinkCheck(PluginPackage plugin, IsolatedClassLoader loader, List<Class<?>> roots, boolean lacksOptionalPlugin) {
        this.plugin = plugin;
        this.loader = loader;
        this.lacksOptionalPlugin = lacksOptionalPlugin;
        for (Class<?> root : roots) {
            if (root.getClassLoader() == loader) {
                String name = root.getName().replace('.', '/');
                ownPackages.add(packageOf(name));
                pendingClasses.add(name);
            }
        }
    }

    static ClassModel parse(byte[] bytes) {
        if (bytes.length >= MAJOR_VERSION_OFFSET + Character.BYTES
                && ByteBuffer.wrap(bytes).getChar(MAJOR_VERSION_OFFSET) > ClassFile.latestMajorVersion()) {
            throw new UnsupportedClassVersionError(
                    "class file version " + (int) ByteBuffer.wrap(bytes).getChar(MAJOR_VERSION_OFFSET));
        }
        return ClassFile.of().parse(bytes);
    }

    /** Refuses the plugin, or adds a warning, if something is missing. */
    void run(Plugins warnings) throws IOException {
        while (!pendingClasses.isEmpty()) {
            String name = pendingClasses.remove();
            Optional<Bundled> type = bundled(name);
            if (type.isPresent() && type.get().own() && visited.add(name)) {
                inspectOwn(type.get().model());
            }
        }
        if (!missingApi.isEmpty()) {
            throw plugin.refusal("it was built for a newer Tutti, or needs a module that is not installed. It uses "
                    + String.join(", ", missingApi) + ", which Tutti " + Versions.TUTTI
                    + " lacks. Upgrade Tutti, or rebuild the plugin against this version.");
        }
        if (!required.isEmpty()) {
            throw plugin.refusal("it needs the class " + listing(required) + ". " + LoadedComponent.BUNDLE);
        }
        while (!pendingCalls.isEmpty()) {
            try {
                follow(pendingCalls.remove());
            } catch (LinkageError _) {
                // A library may hold code for another platform, which never runs here.
            }
        }
        if (!maybeRequired.isEmpty()) {
            warnings.warn(
                    plugin.origin() + " may need the class " + listing(maybeRequired) + ". " + LoadedComponent.BUNDLE);
        }
    }

    private void inspectOwn(ClassModel model) {
        boolean lenient = lacksOptionalPlugin
                || model.methods().stream()
                        .flatMap(method -> method.code().stream())
                        .anyMatch(LinkCheck::expectsMissingClasses);
        for (PoolEntry entry : model.constantPool()) {
            if (entry instanceof ClassEntry type) {
                String name = elementName(type);
                Optional<String> missing = missingFor(name);
                if (missing.isEmpty()) {
                    pendingClasses.add(name);
                } else if (missing.get().startsWith(API) && !lacksOptionalPlugin) {
                    missingApi.add(dotted(missing.get()));
                } else if (!lenient) {
                    required.putIfAbsent(missing.get(), model.thisClass().asInternalName());
                }
            } else if (entry instanceof MemberRefEntry member) {
                Optional<Class<?>> owner = hostClass(member.owner().asInternalName());
                if (owner.isPresent() && !MemberLookup.has(owner.get(), member)) {
                    missingApi.add(owner.get().getName() + "." + member.name().stringValue()
                            + (member instanceof FieldRefEntry ? "" : "()"));
                } else if (owner.isEmpty() && !lenient) {
                    pendingCalls.add(member);
                }
            }
        }
    }

    /** Looks at what a library's method uses, and at what its class uses as it is initialised. */
    private void follow(MemberRefEntry call) throws IOException {
        String owner = elementName(call.owner());
        Optional<Bundled> type = bundled(owner);
        if (type.isEmpty() || visited.contains(owner)) {
            return;
        }
        for (MethodModel method : type.get().model().methods()) {
            String name = method.methodName().stringValue();
            String descriptor = method.methodType().stringValue();
            boolean runs = name.equals("<clinit>")
                    || (call.name().equalsString(name) && call.type().equalsString(descriptor));
            if (runs && visited.add(owner + "." + name + descriptor)) {
                method.code().filter(code -> !expectsMissingClasses(code)).ifPresent(code -> inspect(code, owner));
            }
        }
    }

    private void inspect(CodeModel code, String user) {
        for (CodeElement element : code) {
            MemberRefEntry member = switch (element) {
                case InvokeInstruction call -> call.method();
                case FieldInstruction access -> access.field();
                default -> null;
            };
            if (member != null) {
                missingFor(elementName(member.owner()))
                        .ifPresentOrElse(name -> maybeRequired.putIfAbsent(name, user), () -> pendingCalls.add(member));
            }
        }
    }

    /** Returns the class whose absence keeps this one from loading: itself, or a supertype. */
    private Optional<String> missingFor(String name) {
        try {
            loader.loadClass(dotted(name));
            return Optional.empty();
        } catch (ClassNotFoundException _) {
            return Optional.of(name);
        } catch (NoClassDefFoundError e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    private Optional<Bundled> bundled(String name) throws IOException {
        Optional<Bundled> known = bundled.get(name);
        if (known == null) {
            known = read(name);
            bundled.put(name, known);
        }
        return known;
    }

    private Optional<Bundled> read(String name) throws IOException {
        URL file = loader.findResource(name + ".class");
        if (file == null || !isDefinedByPlugin(name)) {
            return Optional.empty();
        }
        try (InputStream in = file.openStream()) {
            ClassModel model = parse(in.readAllBytes());
            boolean own = file.getProtocol().equals("file") || ownPackages.contains(packageOf(name));
            for (PoolEntry entry : model.constantPool()) {
                own |= entry instanceof ClassEntry type && type.asInternalName().startsWith(API);
            }
            return Optional.of(new Bundled(model, own));
        }
    }

    /** A fat jar also holds classes that it gets from the host. */
    private boolean isDefinedByPlugin(String name) {
        try {
            return loader.loadClass(dotted(name)).getClassLoader() == loader;
        } catch (ClassNotFoundException | NoClassDefFoundError _) {
            return false;
        }
    }

    private Optional<Class<?>> hostClass(String name) {
        try {
            return name.startsWith(API) ? Optional.of(loader.getParent().loadClass(dotted(name))) : Optional.empty();
        } catch (ClassNotFoundException _) {
            return Optional.empty();
        }
    }

    private static boolean expectsMissingClasses(CodeModel code) {
        return code.exceptionHandlers().stream()
                .flatMap(handler -> handler.catchType().stream())
                .anyMatch(type -> HANDLERS.contains(type.asInternalName()));
    }

    /** Returns the name of a class, or of an array's elements. */
    private static String elementName(ClassEntry type) {
        String name = type.asInternalName();
        if (!name.startsWith("[")) {
            return name;
        }
        return name.endsWith(";") ? name.substring(name.indexOf('L') + 1, name.length() - 1) : "java/lang/Object";
    }

    private static String listing(Map<String, String> usersByClass) {
        return usersByClass.entrySet().stream()
                        .limit(5)
                        .map(each -> dotted(each.getKey()) + " (for " + dotted(each.getValue()) + ")")
                        .collect(Collectors.joining(", "))
                + (usersByClass.size() > 5 ? " and " + (usersByClass.size() - 5) + " more" : "");
    }

    private static String packageOf(String name) {
        return name.substring(0, name.lastIndexOf('/') + 1);
    }

    private static String dotted(String name) {
        return name.replace('/', '.');
    }
}
