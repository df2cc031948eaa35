package io.carbide.router.lookup;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.interop.Scala;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.Signum;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

class LookupProgramTest {
    private static final Attribute VALUE = Expressions.attribute("value", DataTypes.DoubleType);

    @Test
    void plainStepsAreCompiledOnlyAfterManyRunsAndGiveTheSameRows() {
        LookupProgram program = positive(VALUE);

        for (int run = 1; run <= LookupProgram.INTERPRETED_RUNS + 2; run++) {
            assertThat(answerOf(program)).containsExactly(2.5, Double.NaN);
            assertThat(program.interprets()).isEqualTo(run <= LookupProgram.INTERPRETED_RUNS);
        }
    }

    @Test
    void stepsThatCallAFunctionAreCompiledAtOnce() {
        LookupProgram program = positive(new Signum(VALUE));

        assertThat(program.interprets()).isFalse();
        assertThat(answerOf(program)).containsExactly(1.0, Double.NaN);
    }

    private static LookupProgram positive(Expression value) {
        LocalRelation rows = new LocalRelation(Scala.seqOf(VALUE), Scala.emptySeq(), false);
        Filter filter = new Filter(new GreaterThan(value, Expressions.literalOf(-0.0)), rows);
        return new LookupProgram(new Project(Scala.seqOf(Expressions.alias(value, "answer")), filter));
    }

    private static List<Double> answerOf(LookupProgram program) {
        Stream<InternalRow> rows = Stream.of(-1.0, 0.0, null, 2.5, Double.NaN).map(value -> Expressions.row(value));
        return program.run(rows, InternalRow.empty()).stream()
                .map(row -> row.getDouble(0))
                .toList();
    }
}
