package io.carbide.governance.allow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Multimap;
import com.google.common.collect.Sets;
import com.google.common.graph.Traverser;
import com.google.common.io.Resources;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.governance.usage.PlanUsage;
import io.carbide.state.storage.AllowedFolders;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry$;
import org.apache.spark.sql.catalyst.analysis.TableFunctionRegistry$;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Tail;
import org.apache.spark.sql.hive.HiveExternalCatalog;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.apache.xbean.asm9.ClassReader;
import org.apache.xbean.asm9.Type;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import scala.Option;
import scala.collection.Seq;

/**
 * Fails when Spark has an operator, statement, expression or function that nobody has decided about. Teach the checks
 * what it reads, or add it to the list of those that stay refused.
 */
class SparkInventoryTest {
    private static final String PREFIX = "org.apache.spark.sql.";
    private static final AllowList ALLOW_LIST = new AllowList(Set.of(), new AllowedFolders(List.of()), List.of());
    private static final List<Class<?>> SPARK = new ArrayList<>();

    /** Only plans and expressions are loaded, since others of Spark's classes need jars that the server leaves out. */
    @BeforeAll
    static void loadSparksClasses() throws Exception {
        Multimap<String, String> subclasses = ArrayListMultimap.create();
        for (Class<?> member : List.of(LogicalPlan.class, SparkSession.class, HiveExternalCatalog.class)) {
            Path path = Path.of(
                    member.getProtectionDomain().getCodeSource().getLocation().toURI());
            try (JarFile jar = new JarFile(path.toFile())) {
                for (JarEntry file : jar.stream()
                        .filter(entry -> entry.getName().endsWith(".class"))
                        .toList()) {
                    ClassReader type = new ClassReader(jar.getInputStream(file));
                    subclasses.put(type.getSuperName(), type.getClassName());
                }
            }
        }
        List<String> roots = List.of(Type.getInternalName(LogicalPlan.class), Type.getInternalName(Expression.class));
        for (String name : Traverser.<String>forTree(subclasses::get).breadthFirst(roots)) {
            SPARK.add(Class.forName(name.replace('/', '.'), false, LogicalPlan.class.getClassLoader()));
        }
        SPARK.removeIf(type -> Modifier.isAbstract(type.getModifiers()));
    }

    /** The file has a package's name and a colon, and then its classes. */
    private static Set<String> listedIn(String resource) throws IOException {
        List<String> names = new ArrayList<>();
        String inPackage = "";
        String text = Resources.toString(Resources.getResource(SparkInventoryTest.class, resource), UTF_8);
        for (String word : text.replaceAll("#.*", "").strip().split("\\s+")) {
            if (word.endsWith(":")) {
                inPackage = PREFIX + word.replace(':', '.');
            } else {
                names.add(inPackage + word);
            }
        }
        return Set.copyOf(names);
    }

    private static boolean isUndecided(Class<?> type) {
        KnownSyntax.Verdict verdict = KnownSyntax.verdictOn(type);
        return verdict instanceof KnownSyntax.Verdict.Unknown
                || (verdict instanceof KnownSyntax.Verdict.Known
                        && StatementKinds.isStatement(type)
                        && StatementKinds.effectOf(type).isEmpty());
    }

    @Test
    void eachOperatorStatementAndExpressionThatHoldsANameOrPlanIsKnownOrListedAsRefused() throws IOException {
        Set<String> undecided = SPARK.stream()
                .filter(SparkInventoryTest::isUndecided)
                .map(Class::getName)
                .collect(toSet());
        Set<String> listed = listedIn("refused-classes.txt");

        assertThat(Sets.difference(undecided, listed)).as("new in Spark").isEmpty();
        assertThat(Sets.difference(listed, undecided))
                .as("gone from Spark, or known now")
                .isEmpty();
    }

    @Test
    void eachFunctionIsAllowedOrClosed() {
        Set<String> builtIn = namesOf(FunctionRegistry$.MODULE$.builtin().listFunction());

        assertThat(builtIn).containsAll(AllowedFunctions.BUILT_IN);
        assertThat(Sets.difference(builtIn, AllowedFunctions.BUILT_IN))
                .containsExactlyInAnyOrder(
                        "reflect",
                        "java_method",
                        "input_file_name",
                        "input_file_block_start",
                        "input_file_block_length",
                        "xpath",
                        "xpath_boolean",
                        "xpath_double",
                        "xpath_float",
                        "xpath_int",
                        "xpath_long",
                        "xpath_number",
                        "xpath_short",
                        "xpath_string");
        assertThat(namesOf(TableFunctionRegistry$.MODULE$.builtin().listFunction()))
                .isEqualTo(AllowedFunctions.IN_FROM);
    }

    private static Set<String> namesOf(Seq<FunctionIdentifier> functions) {
        return Scala.list(functions).stream().map(FunctionIdentifier::funcName).collect(toSet());
    }

    @Test
    void anUnknownOperatorIsRefusedBeforeAndAfterAnalysis() {
        LogicalPlan unknown = new Tail(Expressions.literalOf(1), new OneRowRelation());

        assertThatThrownBy(() -> ALLOW_LIST.checkContents(unknown)).hasMessageEndingWith("do not know its Tail");
        assertThatThrownBy(() -> PlanUsage.of(unknown)).hasMessageEndingWith("do not know its Tail");
    }

    @Test
    void anUnknownLeafIsRefusedAndNotTakenForRowsOfNoTable() {
        LogicalPlan leaf = new UnresolvedRelation(Scala.seqOf("t"), CaseInsensitiveStringMap.empty(), false);
        Stream.of(leaf, Plans.project(List.of(), leaf)).forEach(plan -> assertThatThrownBy(() -> PlanUsage.of(plan))
                .hasMessageEndingWith("do not know its UnresolvedRelation"));
    }

    @Test
    void aComputedNameIsRefusedAlsoIfSparksOwnParserHasReadIt() {
        Stream.of("SELECT IDENTIFIER('reflect')('a', 'b')", "SELECT * FROM IDENTIFIER('t')")
                .map(new CatalystSqlParser()::parsePlan)
                .forEach(plan -> assertThatThrownBy(() -> ALLOW_LIST.checkContents(plan))
                        .hasMessageEndingWith("WithUnresolvedIdentifier"));
    }

    @Test
    void aColumnThatCannotBeFollowedIsRefused() {
        Attribute stray = Expressions.attribute("secret", DataTypes.IntegerType);

        assertThatThrownBy(() -> PlanUsage.of(Plans.project(List.of(stray), new OneRowRelation())))
                .hasMessageContaining("cannot tell where one of its columns comes from")
                .hasMessageNotContaining("secret");
        assertThatThrownBy(() -> PlanUsage.of(new CTERelationRef(1, true, Scala.seqOf(stray), false, Option.empty())))
                .hasMessageEndingWith("do not know its CTERelationRef");
    }
}
