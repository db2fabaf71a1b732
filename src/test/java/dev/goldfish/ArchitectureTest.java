package dev.goldfish;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.goldfish.core", "dev.goldfish.service");

    /** The direct dependencies that each package may have. Transitive dependencies are allowed too. */
    private static final Map<String, List<String>> ALLOWED_DEPENDENCIES = Map.ofEntries(
            entry("core.error", List.of()),
            entry("core.checkpoint", List.of()),
            entry("core.random", List.of("core.checkpoint")),
            entry("core.pomdp", List.of("core.error")),
            entry("core.policy", List.of("core.pomdp", "core.random")),
            entry("core.rollout", List.of("core.policy")),
            entry("core.learning", List.of("core.rollout")),
            entry("core.model", List.of("core.rollout")),
            entry("core.formats", List.of("core.model")),
            entry("core.problems", List.of("core.model")),
            entry("core.evaluation", List.of("core.model")),
            entry("core.solving", List.of("core.evaluation")),
            entry("core.training", List.of("core.learning", "core.solving")),
            entry("service.platform", List.of("core.pomdp")),
            entry("service.models", List.of("service.platform", "core.formats")),
            entry("service.problems", List.of("service.models", "core.problems")),
            entry("service.evaluations", List.of("service.problems", "core.training")),
            entry("service.simulations", List.of("service.evaluations")),
            entry("service.sessions", List.of("service.evaluations")),
            entry("service.live", List.of("service.sessions")),
            entry("service.experiments", List.of("service.sessions")));

    @Test
    void packagesHaveOnlyAllowedDependencies() {
        List<String> violations = CLASSES.stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .filter(dependency ->
                        dependency.getTargetClass().getPackageName().startsWith("dev.goldfish."))
                .filter(dependency -> !isReachable(
                        getTopLevelPackage(dependency.getOriginClass()),
                        getTopLevelPackage(dependency.getTargetClass())))
                .map(Dependency::getDescription)
                .toList();
        assertThat(violations).isEmpty();
    }

    @Test
    void coreDependsOnNoFramework() {
        noClasses()
                .that()
                .resideInAPackage("dev.goldfish.core..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.springframework..", "jakarta..", "io.swagger..", "io.micrometer..", "java.sql..")
                .check(CLASSES);
    }

    @Test
    void packagesHaveNoCycle() {
        slices().matching("dev.goldfish.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void everyPackageIsNullMarked() {
        assertThat(CLASSES.stream().map(JavaClass::getPackage).distinct())
                .allMatch(javaPackage -> javaPackage.isAnnotatedWith(NullMarked.class));
    }

    @Test
    void simpleClassNamesAreUnique() {
        Map<String, List<String>> namesBySimpleName = new ClassFileImporter()
                .importPackages("dev.goldfish").stream()
                        .filter(type ->
                                !type.isAnonymousClass() && !type.getName().endsWith("package-info"))
                        .collect(Collectors.groupingBy(
                                JavaClass::getSimpleName, Collectors.mapping(JavaClass::getName, Collectors.toList())));
        assertThat(namesBySimpleName.values())
                .filteredOn(names -> names.size() > 1)
                .isEmpty();
    }

    private static String getTopLevelPackage(JavaClass type) {
        String[] segments = type.getPackageName().split("\\.", -1);
        return segments[2] + "." + segments[3];
    }

    private static boolean isReachable(String source, String target) {
        return source.equals(target)
                || ALLOWED_DEPENDENCIES.get(source).stream().anyMatch(next -> isReachable(next, target));
    }
}
