package io.carbide.engine.failure;

import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.state.storage.ObjectStoreFailure;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.s3a.HttpChannelEOFException;
import org.apache.hadoop.fs.s3a.UnknownStoreException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.exception.SdkServiceException;

/** Tells an object store that is away, for which a job should try again, from a file that is wrong. */
final class ObjectStoreFailures {
    private ObjectStoreFailures() {}

    /** Empty unless a request to an object store has failed, in a way that says more than any error around it. */
    static Optional<CarbideException> describe(Throwable failure) {
        List<Throwable> chain = Throwables.getCausalChain(failure);
        if (chain.stream().noneMatch(ObjectStoreFailures::isOfStore)) {
            return Optional.empty();
        }
        Optional<CarbideException> known =
                Streams.stream(Iterables.filter(chain, CarbideException.class)).findFirst();
        boolean isRefused = chain.stream().anyMatch(ObjectStoreFailures::isRefusal);
        // A reader of files takes every failure for its file's.
        if (known.isPresent() && (isRefused || known.get().code() != ErrorCode.INVALID_FILE)) {
            return known;
        }
        ErrorCode code = chain.stream().anyMatch(UnknownStoreException.class::isInstance)
                ? ErrorCode.INVALID_FILE
                : ErrorCode.UNAVAILABLE;
        String reason = Failures.firstLine(Throwables.getRootCause(failure).getMessage());
        String advice = isRefused ? ". Check the bucket's name, the keys and what they may do" : "";
        return Optional.of(
                new CarbideException(code, "A request to the object store failed: " + reason + advice, null, failure));
    }

    /** For a broken connection S3A leaves the SDK's exception out of the chain. */
    private static boolean isOfStore(Throwable cause) {
        return cause instanceof ObjectStoreFailure
                || cause instanceof SdkException
                || cause instanceof HttpChannelEOFException;
    }

    private static boolean isRefusal(Throwable cause) {
        return cause instanceof SdkServiceException answer
                && answer.statusCode() / 100 == 4
                && !answer.isThrottlingException();
    }
}
