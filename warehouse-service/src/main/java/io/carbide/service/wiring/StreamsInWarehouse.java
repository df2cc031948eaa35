package io.carbide.service.wiring;

import io.carbide.engine.spi.Command;
import io.carbide.engine.statement.Identity;
import io.carbide.router.Query;
import io.carbide.router.Request;
import io.carbide.router.Warehouse;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.stream.StreamHost;

/** Takes the batches of streams through the warehouse's pipeline. */
record StreamsInWarehouse(Warehouse warehouse) implements StreamHost {
    @Override
    public Identity lasting(Identity sender) {
        return warehouse.governance().signIn().lasting(sender);
    }

    @Override
    public boolean accepts(Identity owner) {
        try {
            warehouse.governance().impersonation().confirm(owner);
            return true;
        } catch (CarbideException refused) {
            // An outage of the directory is no reason to give a stream to somebody else.
            return refused.code() == ErrorCode.UNAVAILABLE;
        }
    }

    @Override
    public Work prepare(Identity owner, String application, Command command) {
        Query query =
                warehouse.newBackgroundWork(Request.of("").withIdentity(owner).withApplication(application), command);
        return new Work(() -> query.run().close(), query::cancel);
    }
}
