package io.carbide.engine.statement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.state.error.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class StatementControlTest {
    private final StatementControl control = StatementControl.unmanaged();

    @Test
    void aStoppedStatementWaitsOnlyToFinishAChange() {
        List<String> waits = new ArrayList<>();
        control.cancellation().cancel(ErrorCode.CANCELLED.error("Stop"));
        assertThatThrownBy(() -> control.forNextStep().await("a call", () -> waits.add("before")))
                .hasMessage("Stop");
        control.beginChange();
        control.forNextStep().await("a call", () -> waits.add("after"));
        assertThat(waits).containsExactly("after");
    }

    @Test
    void sparksCallbacksFindTheControlOnlyWithinItsWork() {
        assertThat(CurrentStatement.bind(control, CurrentStatement::control)).isSameAs(control);
        assertThat(CurrentStatement.control()).isNotSameAs(control);
        assertThatThrownBy(() -> CurrentStatement.bind(control, CurrentStatement::context))
                .hasMessageContaining("No statement");
    }

    @Test
    void thereIsNoStatementWithoutAGuard() {
        assertThatNullPointerException()
                .isThrownBy(() -> new StatementContext(
                        null, control, null, (name, context) -> Optional.empty(), PartitionSemantics.AS_DECLARED))
                .withMessage("guard");
    }
}
