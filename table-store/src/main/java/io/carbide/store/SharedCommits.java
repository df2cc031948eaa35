package io.carbide.store;

import com.google.common.collect.Lists;
import io.carbide.engine.failure.Failures;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Lets the small appends to one table share a commit and its files. One of them commits for all that have come while the commit
 * before was under way, so none waits for company, and the more there are, the less each costs.
 */
final class SharedCommits {
    /** What became of the commit that an append was part of. */
    private enum Outcome {
        COMMITTED,
        /** It failed before anything was tried, perhaps for another's rows. */
        TO_BE_MADE_ALONE
    }

    private record Member(Transaction transaction, CompletableFuture<Outcome> outcome) {
        /** A version has one kind and one user. */
        boolean goesWith(Member other) {
            Author own = transaction.author();
            Author theirs = other.transaction.author();
            return own.kind() == theirs.kind() && own.user().equals(theirs.user());
        }
    }

    private final Semaphore turn = new Semaphore(1, true);
    private final Queue<Member> waiting = new ConcurrentLinkedQueue<>();

    /** Commits an append whose rows are all in memory. False if it has to commit by itself. */
    boolean commit(Transaction append) {
        Member self = new Member(append, new CompletableFuture<>());
        waiting.add(self);
        if (takeTurn(self)) {
            lead(self);
        }
        try {
            // No cancellation ends this wait, since the rows may be committed whatever the statement says.
            return self.outcome().join() == Outcome.COMMITTED;
        } catch (CompletionException e) {
            throw Failures.classify(Objects.requireNonNullElse(e.getCause(), e));
        }
    }

    /** False if another has taken this one's rows meanwhile. */
    private boolean takeTurn(Member self) {
        Transaction append = self.transaction();
        try {
            if (turn.hasQueuedThreads() || !turn.tryAcquire()) {
                append.author().control().awaitWithoutSlot(append.base().name(), turn::acquire);
            }
        } catch (RuntimeException stopped) {
            if (waiting.remove(self)) {
                throw stopped;
            }
            return false;
        }
        boolean isWaiting = waiting.remove(self);
        if (!isWaiting) {
            turn.release();
        }
        return isWaiting;
    }

    private void lead(Member self) {
        List<Member> members = new ArrayList<>(List.of(self));
        @Nullable Transaction shared = null;
        try {
            try {
                waiting.stream().filter(self::goesWith).filter(waiting::remove).forEach(members::add);
                shared = Transaction.sharedBy(Lists.transform(members, Member::transaction));
                shared.commitWithoutFollowUp();
            } finally {
                turn.release();
                if (shared != null) {
                    shared.close();
                }
            }
            // The next commit need not wait for the export.
            shared.followUp();
            members.forEach(member -> member.outcome().complete(Outcome.COMMITTED));
        } catch (Exception | Error e) {
            // The metastore throws checked exceptions that it does not declare.
            for (Member member : members) {
                if (shared != null && shared.isCommitted()) {
                    member.outcome().complete(Outcome.COMMITTED);
                } else if (members.size() > 1 && (shared == null || !shared.hasTriedCommit())) {
                    member.outcome().complete(Outcome.TO_BE_MADE_ALONE);
                } else {
                    member.outcome().completeExceptionally(e);
                }
            }
        }
    }
}
