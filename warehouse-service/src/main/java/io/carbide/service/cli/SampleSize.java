package io.carbide.service.cli;

import io.carbide.sample.SampleData;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a {@code --rows} option as the sample records of that size. */
public final class SampleSize implements ITypeConverter<SampleData> {
    @Override
    public SampleData convert(String rows) {
        try {
            return SampleData.of(Long.parseLong(rows));
        } catch (IllegalArgumentException e) {
            throw new TypeConversionException("'" + rows + "' is not a whole number from 1 to " + SampleData.MAX_CALLS);
        }
    }
}
