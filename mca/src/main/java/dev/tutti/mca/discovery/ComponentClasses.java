package dev.tutti.mca.discovery;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tutti.mca.Component;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.Annotation;
import java.lang.classfile.AnnotationValue;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.pf4j.Plugin;
import org.pf4j.PluginManager;

/** Finds the classes of one plugin's components, in its services file and among its extensions, and runs none. */
final class ComponentClasses {
    private static final String EXTENSION = "Lorg/pf4j/Extension;";
    private static final String INDEX = "META-INF/extensions.idx";
    private static final String CLASS = ".class";
    private static final String LIST_IT =
            "Name the component's class in " + IsolatedClassLoader.SERVICES + ", or mark it @Extension.";

    private final PluginManager manager;
    private final PluginPackage plugin;
    private final Plugins owner;
    private final IsolatedClassLoader loader;

    ComponentClasses(PluginManager manager, PluginPackage plugin, Plugins owner) {
        this.manager = manager;
        this.plugin = plugin;
        this.owner = owner;
        loader = (IsolatedClassLoader) manager.getPluginClassLoader(plugin.id());
    }

    /** Returns the classes, or refuses the plugin if they or its {@code Plugin-Class} need what is not there. */
    List<Class<? extends Component>> checked() throws IOException {
        Set<Class<? extends Component>> types = new LinkedHashSet<>();
        ServiceLoader.load(Component.class, loader).stream().forEach(provider -> types.add(provider.type()));
        // A fat jar also lists the standard components, which resolve to the host's copies.
        types.removeIf(type -> type.getClassLoader() != loader);
        for (String name : extensions(!types.isEmpty())) {
            if (hasItsPlugins(name)) {
                Class<?> type = load(name, "extension");
                if (Component.class.isAssignableFrom(type) && !Modifier.isAbstract(type.getModifiers())) {
                    types.add(type.asSubclass(Component.class));
                }
            }
        }
        Class<?> pluginClass = load(plugin.descriptor().getPluginClass(), "plugin class");
        if (!Plugin.class.isAssignableFrom(pluginClass)) {
            throw plugin.refusal("its plugin class " + pluginClass.getName() + " must extend org.pf4j.Plugin.");
        }
        if (types.isEmpty()) {
            reportNoComponent();
        }
        List<Class<?>> roots = new ArrayList<>(types);
        roots.add(pluginClass);
        boolean lacksOptional = plugin.descriptor().getDependencies().stream()
                .anyMatch(dependency -> manager.getPlugin(dependency.getPluginId()) == null);
        new LinkCheck(plugin, loader, roots, lacksOptional).run(owner);
        return List.copyOf(types);
    }

    private Set<String> extensions(boolean hasServices) throws IOException {
        // For a plugin without an index, pf4j would give that of the program, or of a plugin that it depends on.
        Set<String> indexed =
                loader.findResource(INDEX) == null ? Set.of() : manager.getExtensionClassNames(plugin.id());
        if (!indexed.isEmpty() || (hasServices && plugin.plainJar())) {
            return new TreeSet<>(indexed);
        }
        // Libraries take long to search, so they are left out once the plugin is known to have a component.
        return annotatedClasses(hasServices ? plugin.classPath().subList(0, 1) : plugin.classPath());
    }

    private Class<?> load(String name, String role) {
        try {
            return loader.loadClass(name);
        } catch (ClassNotFoundException e) {
            throw PluginPackage.refusal(plugin.origin(), "it lacks its " + role + " " + name + ".", e);
        }
    }

    private void reportNoComponent() {
        if (plugin.plainJar()) {
            throw plugin.refusal(
                    loader.findResource(IsolatedClassLoader.SERVICES) == null
                            ? "it lists no component. " + LIST_IT + " If the jar is a library that a plugin needs,"
                                    + " bundle it in that plugin."
                            : "its " + IsolatedClassLoader.SERVICES + " lists no component of its own. If it is a"
                                    + " shaded jar, merge the service files with ServicesResourceTransformer.");
        }
        boolean needed = manager.getPlugins().stream()
                .flatMap(other -> other.getDescriptor().getDependencies().stream())
                .anyMatch(dependency -> dependency.getPluginId().equals(plugin.id()));
        if (!needed) {
            owner.warn(plugin.origin() + " adds no component, and no plugin depends on it. " + LIST_IT);
        }
    }

    /** Applies {@code @Extension(plugins = ...)}. The class cannot be asked: it may not load without those plugins. */
    private boolean hasItsPlugins(String name) throws IOException {
        URL file = loader.findResource(name.replace('.', '/') + CLASS);
        if (file == null) {
            return true;
        }
        try (InputStream in = file.openStream()) {
            List<String> absent = annotation(in.readAllBytes()).stream()
                    .flatMap(annotation -> annotation.elements().stream())
                    .filter(element -> element.name().equalsString("plugins"))
                    .flatMap(element -> ((AnnotationValue.OfArray) element.value()).values().stream())
                    .map(value -> ((AnnotationValue.OfString) value).stringValue())
                    .filter(id -> manager.getPlugin(id) == null)
                    .toList();
            if (!absent.isEmpty()) {
                owner.skip(name + " of " + plugin.origin(), "it needs the plugins " + absent + ".");
            }
            return absent.isEmpty();
        }
    }

    /** Since Java 23, javac runs pf4j's annotation processor only if told to, so a plugin may lack its index. */
    private static Set<String> annotatedClasses(List<Path> classPath) throws IOException {
        Set<String> names = new TreeSet<>();
        for (Path entry : classPath) {
            if (Files.isDirectory(entry)) {
                try (Stream<Path> files = Files.walk(entry)) {
                    for (Path file : files.filter(each -> each.toString().endsWith(CLASS))
                            .toList()) {
                        addIfAnnotated(Files.readAllBytes(file), names);
                    }
                }
            } else if (names.isEmpty()) {
                try (ZipFile jar = new ZipFile(entry.toFile())) {
                    for (ZipEntry file : jar.stream()
                            .filter(each -> each.getName().endsWith(CLASS))
                            .toList()) {
                        try (InputStream in = jar.getInputStream(file)) {
                            addIfAnnotated(in.readAllBytes(), names);
                        }
                    }
                }
            }
        }
        return names;
    }

    private static void addIfAnnotated(byte[] bytes, Set<String> names) {
        if (annotation(bytes).isPresent()) {
            names.add(ClassFile.of().parse(bytes).thisClass().asInternalName().replace('/', '.'));
        }
    }

    private static Optional<Annotation> annotation(byte[] bytes) {
        if (!new String(bytes, ISO_8859_1).contains(EXTENSION)) {
            return Optional.empty();
        }
        return LinkCheck.parse(bytes).findAttribute(Attributes.runtimeVisibleAnnotations()).stream()
                .flatMap(attribute -> attribute.annotations().stream())
                .filter(annotation -> annotation.className().equalsString(EXTENSION))
                .findFirst();
    }
}
