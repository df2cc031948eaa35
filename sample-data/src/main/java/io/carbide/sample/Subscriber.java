package io.carbide.sample;

import java.time.LocalDate;

/** The owner of a phone number. */
public record Subscriber(String msisdn, String plan, LocalDate joined) {}
