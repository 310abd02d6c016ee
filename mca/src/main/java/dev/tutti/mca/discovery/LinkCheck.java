package dev.tutti.mca.discovery;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.FieldRefEntry;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/**
 * Finds the parts of Tutti's API that a plugin uses and this Tutti lacks.
 *
 * <p>The JVM links a call when it first runs, which could be in the middle of a collective, on one rank. Reading the
 * constant pools finds it at start-up, and the author declares no version. The search spreads from the component
 * through the jar's classes that mention Tutti, so bundled libraries cost next to nothing.
 */
final class LinkCheck {
    private static final String API = "dev/tutti/";
    private static final int MAJOR_VERSION_OFFSET = 6;

    private final JarFile jar;
    private final ClassLoader host;
    private final Set<String> visited = new HashSet<>();

    LinkCheck(JarFile jar, ClassLoader host) {
        this.jar = jar;
        this.host = host;
    }

    /** Returns the missing classes, methods and fields, by name. */
    Set<String> missingFrom(Class<?> component) throws IOException {
        Set<String> missing = new TreeSet<>();
        Deque<String> pending = new ArrayDeque<>(List.of(component.getName().replace('.', '/')));
        while (!pending.isEmpty()) {
            String name = pending.remove();
            if (!visited.add(name) || hostClass(name).isPresent()) {
                continue;
            }
            JarEntry entry = jar.getJarEntry(name + ".class");
            if (entry != null) {
                pending.addAll(inspect(parse(entry), missing));
            } else if (name.startsWith(API)) {
                missing.add(name.replace('/', '.'));
            }
        }
        return missing;
    }

    /** Notes the missing members that a class uses, and returns the classes to look at next. */
    private List<String> inspect(ClassModel model, Set<String> missing) {
        List<String> mentioned = new ArrayList<>();
        boolean usesApi = false;
        for (PoolEntry entry : model.constantPool()) {
            if (entry instanceof ClassEntry type) {
                mentioned.add(type.asInternalName());
                usesApi |= type.asInternalName().startsWith(API);
            } else if (entry instanceof MemberRefEntry member) {
                Optional<Class<?>> owner = hostClass(member.owner().asInternalName());
                if (owner.isPresent() && !has(owner.get(), member)) {
                    missing.add(owner.get().getName() + "." + member.name().stringValue()
                            + (member instanceof FieldRefEntry ? "" : "()"));
                }
            }
        }
        if (usesApi) {
            return mentioned;
        }
        // A component may get all that it has of the API from a superclass or an interface.
        List<String> supertypes = new ArrayList<>();
        model.superclass().ifPresent(type -> supertypes.add(type.asInternalName()));
        model.interfaces().forEach(type -> supertypes.add(type.asInternalName()));
        return supertypes;
    }

    private ClassModel parse(JarEntry entry) throws IOException {
        try (InputStream in = jar.getInputStream(entry)) {
            byte[] bytes = in.readAllBytes();
            if (bytes.length >= MAJOR_VERSION_OFFSET + Character.BYTES
                    && ByteBuffer.wrap(bytes).getChar(MAJOR_VERSION_OFFSET) > ClassFile.latestMajorVersion()) {
                throw new UnsupportedClassVersionError(entry.getName());
            }
            return ClassFile.of().parse(bytes);
        }
    }

    private Optional<Class<?>> hostClass(String internalName) {
        try {
            return internalName.startsWith(API)
                    ? Optional.of(host.loadClass(internalName.replace('/', '.')))
                    : Optional.empty();
        } catch (ClassNotFoundException e) {
            return Optional.empty();
        }
    }

    private static boolean has(Class<?> type, MemberRefEntry member) {
        if (declares(type, member.name().stringValue(), member.type().stringValue())) {
            return true;
        }
        if (member.name().equalsString("<init>")) {
            return false;
        }
        for (Class<?> inherited : type.getInterfaces()) {
            if (has(inherited, member)) {
                return true;
            }
        }
        Class<?> parent = type.isInterface() ? Object.class : type.getSuperclass();
        return parent != null && has(parent, member);
    }

    private static boolean declares(Class<?> type, String name, String descriptor) {
        if (name.equals("<init>")) {
            for (Constructor<?> constructor : type.getDeclaredConstructors()) {
                if (descriptor.equals(descriptor(void.class, constructor.getParameterTypes()))) {
                    return true;
                }
            }
        } else if (descriptor.startsWith("(")) {
            for (Method method : type.getDeclaredMethods()) {
                if (method.getName().equals(name)
                        && descriptor.equals(descriptor(method.getReturnType(), method.getParameterTypes()))) {
                    return true;
                }
            }
        } else {
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals(name)
                        && descriptor.equals(field.getType().descriptorString())) {
                    return true;
                }
            }
        }
        return false;
    }

    private static String descriptor(Class<?> result, Class<?>[] parameters) {
        return MethodType.methodType(result, parameters).descriptorString();
    }
}
