package io.carbide.governance.grant;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.governance.catalog.DataName;
import io.carbide.governance.signin.Account;
import io.carbide.state.database.StateDatabase;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OwnersTest {
    @Test
    void anOwnerIsOneAccountAndLastsAsLongAsTheDatabase(@TempDir Path folder) {
        DataName cdr = DataName.ofTable("calls", "cdr");
        Optional<Account> ann = Optional.of(Account.named("ann"));
        try (StateDatabase state = new StateDatabase(folder)) {
            Owners owners = new Owners(state, name -> ann);
            owners.set(cdr, owners.named("ann"));
            owners.forgetUnless(DataName.ofDatabase("calls"), name -> true);
            assertThat(new Owners(state, name -> ann).of(cdr)).contains("ann");
            assertThat(new Owners(state, name -> Optional.of(Account.named(name))).of(cdr))
                    .isEmpty();
            owners.forgetUnless(DataName.ofDatabase("calls"), name -> false);
            assertThat(new Owners(state, name -> ann).of(cdr)).isEmpty();
        }
    }
}
