package io.carbide.sample;

/** A radio cell, which lies in one region. */
public record Cell(int cellId, String site, String region) {}
