package io.carbide.sample;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;

/** One call record. {@code duration} is in seconds; the region follows from the cell. */
public record Call(
        long callId,
        String msisdn,
        String peer,
        int cellId,
        String region,
        String callType,
        LocalDateTime startTime,
        int duration,
        BigDecimal charge) {
    public LocalDate callDay() {
        return startTime.toLocalDate();
    }
}
