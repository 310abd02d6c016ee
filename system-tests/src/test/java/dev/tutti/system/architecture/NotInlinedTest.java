package dev.tutti.system.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.tutti.system.Checkout;
import java.io.IOException;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.MethodModel;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NotInlinedTest {
    /** Fails for a module that forgets the build step, and on a JVM whose limit has grown. */
    @Test
    void everyMarkedMethodIsLongerThanThisJvmInlines() throws IOException {
        int limit = Integer.parseInt(ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                .getVMOption("FreqInlineSize")
                .getValue());
        Map<String, Integer> lengths = new TreeMap<>();
        try (Stream<Path> modules = Files.list(Checkout.ROOT)) {
            for (Path module : modules.toList()) {
                addMarkedMethods(module.resolve("target/classes"), lengths);
            }
        }
        assertThat(lengths)
                .hasSizeGreaterThan(100)
                .allSatisfy((_, length) -> assertThat(length).isGreaterThan(limit));
    }

    private static void addMarkedMethods(Path classes, Map<String, Integer> lengths) throws IOException {
        try (Stream<Path> files = Files.isDirectory(classes) ? Files.walk(classes) : Stream.empty()) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".class")).toList()) {
                for (MethodModel method : ClassFile.of().parse(file).methods()) {
                    if (isMarked(method)) {
                        lengths.put(
                                file.getFileName() + " " + method.methodName() + method.methodType(),
                                method.findAttribute(Attributes.code())
                                        .orElseThrow()
                                        .codeLength());
                    }
                }
            }
        }
    }

    private static boolean isMarked(MethodModel method) {
        return method.findAttribute(Attributes.runtimeInvisibleAnnotations()).stream()
                .flatMap(attribute -> attribute.annotations().stream())
                .anyMatch(annotation -> annotation.className().stringValue().endsWith("/NotInlined;"));
    }
}
