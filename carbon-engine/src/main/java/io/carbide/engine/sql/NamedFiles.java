package io.carbide.engine.sql;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.state.error.ErrorCode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTableValuedFunction;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedArgumentExpression;
import org.apache.spark.sql.catalyst.plans.logical.LeafNode;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.collection.IndexedSeq;
import scala.collection.Seq;

/**
 * Files that a query names in place of a table, before they have been looked at.
 *
 * <pre>
 * csv.`/in/cells`   is the same as   read_files('/in/cells', format =&gt; 'csv')
 * </pre>
 */
public final class NamedFiles extends LogicalPlan implements LeafNode {
    public static final String FUNCTION = "read_files";

    private static final String PATH = "path";
    private static final Set<String> FORMATS = Set.of("csv", "json", "parquet", "orc", "arrow");

    private final String path;
    private final Map<String, List<String>> options;

    private NamedFiles(String path, Map<String, List<String>> options) {
        this.path = path;
        this.options = Map.copyOf(options);
    }

    /** The same part of FROM, with these in place of what stands for files. */
    static LogicalPlan putInto(LogicalPlan source) {
        return Plans.transformUp(source, node -> {
            if (node instanceof UnresolvedTableValuedFunction call
                    && call.name().last().equalsIgnoreCase(FUNCTION)) {
                return ofCall(Scala.list(call.functionArgs()));
            }
            return node instanceof UnresolvedRelation table ? ofTable(table) : node;
        });
    }

    /** No table's name has a slash. */
    private static LogicalPlan ofTable(UnresolvedRelation table) {
        List<String> name = Scala.list(table.multipartIdentifier());
        String format = name.get(0).toLowerCase(Locale.ROOT);
        return name.size() == 2 && FORMATS.contains(format) && name.get(1).contains("/")
                ? new NamedFiles(name.get(1), Map.of("format", List.of(format)))
                : table;
    }

    private static NamedFiles ofCall(List<Expression> arguments) {
        Map<String, List<String>> options = new HashMap<>();
        for (Expression argument : arguments) {
            String name = argument instanceof NamedArgumentExpression named
                    ? named.key().replace("`", "").toLowerCase(Locale.ROOT)
                    : PATH;
            Expression value = argument instanceof NamedArgumentExpression named ? named.value() : argument;
            // The path is checked before the analysis, which is when anything else would get its value.
            if (!(value instanceof Literal constant) || constant.value() == null || !isPlain(constant.dataType())) {
                throw ErrorCode.INVALID_STATEMENT.error(
                        "The %s of %s must be a constant: a text, a whole number, true or false",
                        name.equals(PATH) ? PATH : "option " + name, FUNCTION);
            }
            options.computeIfAbsent(name, same -> new ArrayList<>())
                    .add(constant.value().toString());
        }
        List<String> paths = options.remove(PATH);
        if (paths == null || paths.size() > 1) {
            throw ErrorCode.INVALID_STATEMENT.error(
                    "%s takes one path and then named options, as in %s('/in/cells', delimiter => ';')",
                    FUNCTION, FUNCTION);
        }
        return new NamedFiles(paths.get(0), options);
    }

    private static boolean isPlain(DataType type) {
        return type instanceof StringType || type instanceof IntegralType || type instanceof BooleanType;
    }

    public String path() {
        return path;
    }

    /** The values of each, by its name in lower case. */
    public Map<String, List<String>> options() {
        return options;
    }

    @Override
    public boolean resolved() {
        return false;
    }

    @Override
    public Seq<Attribute> output() {
        return Scala.emptySeq();
    }

    @Override
    public Seq<LogicalPlan> children() {
        return Scala.emptySeq();
    }

    @Override
    public LogicalPlan mapChildren(Function1<LogicalPlan, LogicalPlan> rewrite) {
        return this;
    }

    @Override
    public AttributeSet producedAttributes() {
        return outputSet();
    }

    @Override
    public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
        return legacyWithNewChildren(children);
    }

    @Override
    public int productArity() {
        return 2;
    }

    @Override
    public Object productElement(int index) {
        return List.of(path, options).get(index);
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof NamedFiles;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof NamedFiles files && path.equals(files.path) && options.equals(files.options);
    }

    @Override
    public int hashCode() {
        return Objects.hash(path, options);
    }
}
