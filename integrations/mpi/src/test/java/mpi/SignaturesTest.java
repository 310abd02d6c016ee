package mpi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SignaturesTest {
    @Test
    void thePublicApiIsExactlyOpenMpis() throws Exception {
        List<String> ours = new ArrayList<>();
        try (Stream<Path> files = Files.list(Path.of("target/classes/mpi"))) {
            for (Path file : files.toList()) {
                Class<?> type =
                        Class.forName("mpi." + file.getFileName().toString().replace(".class", ""));
                if (Modifier.isPublic(type.getModifiers())) {
                    describe(type, ours);
                }
            }
        }
        // Listed with its superclass's method, or with Object's.
        ours.removeIf(line -> line.endsWith(" protected Data newData()") || line.endsWith(" hashCode()"));
        assertThat(ours).containsExactlyInAnyOrderElementsOf(listed());
    }

    @Test
    void reflectionFindsEveryMethodInAPublicClass() {
        assertThat(Stream.of(Comm.class, CartComm.class, GraphComm.class, Intercomm.class, Win.class)
                        .flatMap(type -> Arrays.stream(type.getMethods())))
                .allMatch(method -> Modifier.isPublic(method.getDeclaringClass().getModifiers()));
    }

    private static List<String> listed() throws IOException {
        try (InputStream list = SignaturesTest.class.getResourceAsStream("signatures.txt")) {
            return new String(list.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .toList();
        }
    }

    /** Members of superclasses that programs cannot see count as the class's own. */
    private static void describe(Class<?> type, List<String> lines) {
        List<String> facts = new ArrayList<>();
        Class<?> level = type;
        do {
            Stream.<Member[]>of(level.getDeclaredFields(), level.getDeclaredConstructors(), level.getDeclaredMethods())
                    .flatMap(Arrays::stream)
                    .filter(member -> (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0)
                    .filter(member -> !member.isSynthetic())
                    .forEach(member -> facts.add(describe(member)));
            level = level.getSuperclass();
        } while (level != null && !Modifier.isPublic(level.getModifiers()));
        if (level != null && level != Object.class) {
            facts.add("is " + name(level));
        }
        if (Cloneable.class.isAssignableFrom(type)) {
            facts.add("is Cloneable");
        }
        facts.forEach(fact -> lines.add(name(type) + " " + fact));
    }

    private static String describe(Member member) {
        String modifiers =
                Modifier.toString(member.getModifiers() & (Modifier.PROTECTED | Modifier.STATIC | Modifier.ABSTRACT));
        String rest = switch (member) {
            case Field field -> field.getType().getSimpleName() + " " + field.getName();
            case Method method -> method.getReturnType().getSimpleName() + " " + method.getName() + tail(method, 0);
            default ->
                "new" + tail((Constructor<?>) member, member.getDeclaringClass().isMemberClass() ? 1 : 0);
        };
        return (modifiers + " " + rest).strip();
    }

    private static String tail(Executable executable, int hiddenParameters) {
        return Arrays.stream(executable.getParameterTypes())
                        .skip(hiddenParameters)
                        .map(Class::getSimpleName)
                        .collect(joining(", ", "(", ")"))
                + (List.of(executable.getExceptionTypes()).contains(MPIException.class) ? " !" : "");
    }

    private static String name(Class<?> type) {
        return type.getCanonicalName().substring(type.getPackageName().length() + 1);
    }
}
