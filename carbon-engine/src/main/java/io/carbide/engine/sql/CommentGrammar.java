package io.carbide.engine.sql;

import io.carbide.engine.interop.Scala;
import io.carbide.state.error.ErrorCode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFieldName;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTable;
import org.apache.spark.sql.catalyst.analysis.UnresolvedView;
import org.apache.spark.sql.catalyst.plans.logical.AlterColumn;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SetViewProperties;
import org.apache.spark.sql.catalyst.plans.logical.UnsetViewProperties;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import scala.Option;

/**
 * The standard's comments that Spark's grammar lacks. Each gives the plan of the ALTER that means the same.
 *
 * <pre>
 * COMMENT ON COLUMN t.c IS {'text' | NULL}
 * COMMENT ON VIEW v IS {'text' | NULL}
 * </pre>
 */
final class CommentGrammar {
    /** The metastore holds little more. */
    private static final int MAX_VIEW_COMMENT = 32_000;

    private CommentGrammar() {}

    static Optional<LogicalPlan> parse(Tokens tokens) {
        if (tokens.accept("COMMENT", "ON", "COLUMN")) {
            return Optional.of(onColumn(tokens));
        }
        return tokens.accept("COMMENT", "ON", "VIEW") ? Optional.of(onView(tokens)) : Optional.empty();
    }

    private static LogicalPlan onColumn(Tokens tokens) {
        List<String> name = tokens.qualifiedName();
        int last = name.size() - 1;
        if (last == 0) {
            throw tokens.unexpected("a dot and the column's name");
        }
        return new AlterColumn(
                new UnresolvedTable(Scala.seq(name.subList(0, last)), "COMMENT ON COLUMN", Option.empty()),
                new UnresolvedFieldName(Scala.seqOf(name.get(last))),
                Option.empty(),
                Option.empty(),
                Option.apply(text(tokens)),
                Option.empty(),
                Option.empty());
    }

    private static LogicalPlan onView(Tokens tokens) {
        LogicalPlan view =
                new UnresolvedView(Scala.seq(tokens.qualifiedName()), "COMMENT ON VIEW", false, Option.empty());
        String text = text(tokens);
        if (text.length() > MAX_VIEW_COMMENT) {
            throw ErrorCode.INVALID_STATEMENT.error(
                    "A view's comment can have at most %,d characters", MAX_VIEW_COMMENT);
        }
        return text.isEmpty()
                ? new UnsetViewProperties(view, Scala.seqOf(TableCatalog.PROP_COMMENT), true)
                : new SetViewProperties(view, Scala.scalaMap(Map.of(TableCatalog.PROP_COMMENT, text)));
    }

    /** Empty for NULL, as in Spark's COMMENT ON TABLE. */
    private static String text(Tokens tokens) {
        tokens.expect("IS");
        String text = tokens.accept("NULL") ? "" : tokens.string();
        tokens.expectEnd();
        return text;
    }
}
