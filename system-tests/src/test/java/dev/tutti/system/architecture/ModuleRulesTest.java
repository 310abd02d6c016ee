package dev.tutti.system.architecture;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.GeneralCodingRules;
import dev.tutti.system.Checkout;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.lang.module.ModuleDescriptor;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Holds the classes to the table of modules in the manual. */
class ModuleRulesTest {
    private static final Pattern ROW = Pattern.compile("(?m)^\\| `([a-z/-]+)` \\|[^|]+\\|([^|]*)\\|$");

    private static final Map<String, List<String>> ARROWS = new TreeMap<>();
    private static final Map<String, JavaClasses> CLASSES = new TreeMap<>();
    private static final Map<String, String> MODULE_OF_CLASS = new HashMap<>();

    @BeforeAll
    static void readTheTableAndTheClasses() throws IOException {
        ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
        String page = Files.readString(Checkout.ROOT.resolve("docs/architecture.md"));
        Matcher row = ROW.matcher(page.substring(page.indexOf("## Modules"), page.indexOf("## Inside")));
        while (row.find()) {
            String module = row.group(1);
            ARROWS.put(
                    module,
                    row.group(2).isBlank()
                            ? List.of()
                            : List.of(row.group(2).strip().split(", ")));
            Path classes = Checkout.ROOT.resolve(module).resolve("target/classes");
            if (Files.isDirectory(classes)) {
                CLASSES.put(module, new ClassFileImporter().importPath(classes));
                CLASSES.get(module).forEach(type -> MODULE_OF_CLASS.put(type.getName(), module));
            }
        }
    }

    @Test
    void theTableHasEveryModuleOfTheBuild() throws IOException {
        List<String> built = Pattern.compile("<module>(.*)</module>")
                .matcher(Files.readString(Checkout.ROOT.resolve("pom.xml")))
                .results()
                .map(match -> match.group(1))
                .toList();
        assertThat(ARROWS.keySet()).containsExactlyInAnyOrderElementsOf(built);
        assertThat(CLASSES).containsKeys("mca", "coll-api", "runtime", "coll-tuned", "transport-shm", "launcher");
    }

    @Test
    void aModuleUsesOnlyWhatItsArrowsLeadTo() {
        CLASSES.forEach((module, classes) -> {
            Set<String> allowed = reachableFrom(module, new HashSet<>());
            Set<String> own = new HashSet<>();
            classes.forEach(type -> own.add(type.getName()));
            List<String> forbidden = classes.stream()
                    .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                    .filter(use -> !own.contains(target(use)))
                    .filter(use -> !allowed.contains(MODULE_OF_CLASS.getOrDefault(target(use), module)))
                    .map(Dependency::getDescription)
                    .toList();
            assertThat(forbidden).as(module).isEmpty();
        });
    }

    @Test
    void componentsDependNeitherOnTheRuntimeNorOnEachOther() {
        Set<String> shared = Set.of("mca", "coll-api", "coll-base", "transport-api");
        ARROWS.forEach((module, arrows) -> {
            if (module.matches("(coll|transport)-.*") && !module.equals("coll-testkit")) {
                assertThat(arrows).as(module).isSubsetOf(shared);
            }
        });
    }

    /** The compiler keeps a module to what is exported, so these two show that a plugin could do all that they do. */
    @Test
    void tunedAndRdmaGetNoQualifiedExport() throws IOException {
        Map<String, ModuleDescriptor> descriptors = new TreeMap<>();
        for (String module : reachableFrom("coll-rdma", reachableFrom("coll-tuned", new HashSet<>()))) {
            byte[] bytes = Files.readAllBytes(Checkout.ROOT.resolve(module + "/target/classes/module-info.class"));
            descriptors.put(module, ModuleDescriptor.read(ByteBuffer.wrap(bytes)));
        }
        assertThat(descriptors).containsKeys("mca", "coll-api", "coll-base", "transport-api");
        descriptors.forEach((module, descriptor) -> descriptor
                .exports()
                .forEach(export -> assertThat(export.targets())
                        .as("the friends of " + export.source())
                        .doesNotContain(
                                descriptors.get("coll-tuned").name(),
                                descriptors.get("coll-rdma").name())));
    }

    @Test
    void noModulesPackagesFormACycle() {
        CLASSES.forEach((module, classes) -> slices().matching("(**)")
                .should()
                .beFreeOfCycles()
                .as("the packages of " + module + " form no cycle")
                .allowEmptyShould(true)
                .check(classes));
    }

    /** The bindings that the two mpi layers implement dictate their public names. */
    @Test
    void noTwoClassesShareASimpleName() {
        Map<String, Set<String>> byName = new TreeMap<>();
        CLASSES.forEach((module, classes) -> classes.stream()
                .filter(type -> type.isTopLevelClass() && !type.getSimpleName().endsWith("-info"))
                .filter(type -> !module.startsWith("integrations/mp")
                        || !type.getModifiers().contains(JavaModifier.PUBLIC))
                .forEach(type -> byName.computeIfAbsent(type.getSimpleName(), _ -> new TreeSet<>())
                        .add(type.getName())));
        assertThat(byName).containsKey("Communicator");
        assertThat(byName.values()).filteredOn(names -> names.size() > 1).isEmpty();
    }

    @Test
    void theLibraryNeitherPrintsNorExitsNorDeserialises() {
        for (String module : reachableFrom("bundle", new HashSet<>())) {
            JavaClasses classes = CLASSES.get(module);
            if (classes != null && !classes.isEmpty()) {
                GeneralCodingRules.NO_CLASSES_SHOULD_ACCESS_STANDARD_STREAMS.check(classes);
                noClasses()
                        .should()
                        .callMethod(System.class, "exit", int.class)
                        .orShould()
                        .callMethod(Runtime.class, "halt", int.class)
                        .orShould()
                        .dependOnClassesThat()
                        .belongToAnyOf(ObjectInputStream.class)
                        .orShould()
                        .dependOnClassesThat()
                        .resideInAnyPackage("sun..", "jdk.internal..", "org.slf4j.simple..")
                        .check(classes);
            }
        }
    }

    private static String target(Dependency use) {
        return use.getTargetClass().getBaseComponentType().getName();
    }

    private static Set<String> reachableFrom(String module, Set<String> seen) {
        if (seen.add(module)) {
            ARROWS.get(module).forEach(next -> reachableFrom(next, seen));
        }
        return seen;
    }
}
