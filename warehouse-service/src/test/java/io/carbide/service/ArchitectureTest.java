package io.carbide.service;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.carbide.engine.statement.CurrentStatement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSessionExtensions;
import org.junit.jupiter.api.Test;

/** Holds the shape that docs/architecture.md describes. */
class ArchitectureTest {
    private static final Path ROOT = Path.of("..");
    private static final JavaClasses SERVER = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("io.carbide");

    /** A row of the manual's table of modules. */
    private record Module(String name, String packageName) {
        String packages() {
            return "io.carbide." + packageName + "..";
        }
    }

    private static List<Module> documentedModules() throws IOException {
        return Pattern.compile("(?m)^\\| `([a-z-]+)` \\| (?:`([a-z]+)` )?\\|")
                .matcher(Files.readString(ROOT.resolve("docs/architecture.md")))
                .results()
                .map(row -> new Module(row.group(1), row.group(2)))
                .toList();
    }

    @Test
    void theManualListsTheModulesOfTheBuildWithTheirPackages() throws IOException {
        List<String> built = Pattern.compile("<module>(.*)</module>")
                .matcher(Files.readString(ROOT.resolve("pom.xml")))
                .results()
                .map(module -> module.group(1))
                .toList();
        assertThat(documentedModules()).extracting(Module::name).isEqualTo(built);
        for (Module module : documentedModules()) {
            Path sources = ROOT.resolve(module.name()).resolve("src/main/java/io/carbide");
            if (module.packageName() == null) {
                assertThat(sources).doesNotExist();
            } else {
                assertThat(sources.toFile().list()).containsExactly(module.packageName());
            }
        }
    }

    @Test
    void aModuleUsesOnlyThoseAboveIt() throws IOException {
        List<String> packages = documentedModules().stream()
                .filter(module -> module.packageName() != null)
                .map(Module::packages)
                .toList();
        for (int at = 0; at <= packages.indexOf("io.carbide.service.."); at++) {
            keepApart(
                    packages.get(at), packages.subList(at + 1, packages.size()).toArray(String[]::new));
        }
    }

    @Test
    void noPackagesDependOnEachOther() {
        slices().matching("io.carbide.(**)").should().beFreeOfCycles().check(SERVER);
    }

    @Test
    void theStateStoreKnowsNothingOfSpark() {
        keepApart("io.carbide.state..", "org.apache.spark..", "org.apache.carbondata..", "scala..");
    }

    @Test
    void governanceNeedsNoIngestAndDecidesOutsideLineage() {
        keepApart("io.carbide.governance..", "io.carbide.ingest..");
        keepApart("io.carbide.governance.lineage..", "io.carbide.governance.access..", "io.carbide.governance.grant..");
        // The package guard is not among these: it asks them, and then tells lineage what was allowed.
        for (String deciding : List.of("access", "allow", "grant", "ranger", "usage")) {
            keepApart("io.carbide.governance." + deciding + "..", "io.carbide.governance.lineage..");
        }
    }

    @Test
    void theRouterIsGivenTheModulesThatItRuns() {
        keepApart("io.carbide.router..", "io.carbide.stats..", "io.carbide.optimizer..", "io.carbide.ingest..");
    }

    @Test
    void oneClassHasAThreadLocal() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(CurrentStatement.class)
                .should()
                .dependOnClassesThat()
                .areAssignableTo(ThreadLocal.class)
                .check(SERVER);
    }

    @Test
    void onlyWhatSparkCallsAsksForTheCurrentStatement() {
        String rules =
                "AggregateBeforeJoining|AggregateInScans|ComputeCommonTablesOnce|AssignToSparkTables|CommonTypes|Corrections|EstimateScans|JoinKeys|PrunePartitions"
                        + "|PruneThroughJoins|PushHarmlessFilters|ResolveFiles|RestrictTables|SignedInUser|SumDecimalsAsLongs";
        String others = "Connections|CorrectedOptimizer|CurrentCaller|SessionTables|SparkGrammar|CurrentStatement";
        noClasses()
                .that()
                .haveNameNotMatching(".*\\.(" + rules + "|" + others + ")")
                .should()
                .callMethod(CurrentStatement.class, "context")
                .orShould()
                .callMethod(CurrentStatement.class, "control")
                .orShould()
                .callMethod(CurrentStatement.class, "guard")
                .check(SERVER);
    }

    @Test
    void rulesAreAddedOnlyWhereTheirOrderIsStated() {
        noClasses()
                .that()
                .haveNameNotMatching(".*\\.(RuleOrder|Corrections)")
                .should()
                .callMethodWhere(describe(
                        "a rule is injected",
                        call -> call.getTargetOwner().isEquivalentTo(SparkSessionExtensions.class)
                                && call.getName().startsWith("inject")))
                .check(SERVER);
    }

    @Test
    void onlyTheEngineBindsByPositionStackTraceOrReflection() {
        Set<String> untyped = Set.of("productElement", "productIterator", "getStackTrace", "ruleName", "setAccessible");
        noClasses()
                .that()
                .resideOutsideOfPackage("io.carbide.engine..")
                .should()
                .accessTargetWhere(describe(
                        "it is one of " + untyped + " or a default of Scala's",
                        access -> untyped.contains(access.getName())
                                || access.getName().contains("$default$")))
                .check(SERVER);
    }

    private static void keepApart(String user, String... unused) {
        noClasses()
                .that()
                .resideInAPackage(user)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(unused)
                .check(SERVER);
    }
}
