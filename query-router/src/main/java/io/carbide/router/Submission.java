package io.carbide.router;

import io.carbide.engine.spi.Command;
import io.carbide.router.admission.AdmissionPermit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What goes with a statement through the pipeline.
 *
 * @param command present for a statement that has no SQL of its own
 * @param engines the pipeline adds each route that it gives the statement to
 */
record Submission(Request request, Optional<Command> command, AdmissionPermit permit, List<String> engines) {
    Submission(Request request, Optional<Command> command, AdmissionPermit permit) {
        this(request, command, permit, new ArrayList<>());
    }
}
