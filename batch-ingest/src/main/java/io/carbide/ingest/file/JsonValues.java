package io.carbide.ingest.file;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.google.common.io.CountingInputStream;
import io.carbide.ingest.value.Field;
import io.carbide.ingest.value.JsonFields;
import io.carbide.state.error.ErrorCode;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** The elements of a file's JSON array, or the objects that follow each other in it, each written again on one line. */
final class JsonValues implements Lines {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Limits.FIELD_CHARS)
                    .build())
            .build();

    private final TextRange range;
    private final CountingInputStream stored;
    private final JsonParser parser;
    private final Line line = new Line();
    private boolean inArray;
    private long elements;

    JsonValues(TextRange range) {
        this.range = range;
        try {
            this.stored = new CountingInputStream(range.file().file().open(range.from(), range.to()));
            this.parser = JSON.createParser(range.textOf(stored));
        } catch (IOException e) {
            throw range.file().unreadable(e);
        }
    }

    @Override
    public @Nullable Line next() {
        try {
            JsonToken token = parser.nextToken();
            while (token == (inArray ? JsonToken.END_ARRAY : JsonToken.START_ARRAY)) {
                inArray = !inArray;
                token = parser.nextToken();
            }
            if (token == null) {
                return null;
            }
            line.begin(parser.currentTokenLocation().getLineNr());
            line.setElement(inArray ? ++elements : 0);
            line.add().set(copyOfValue(), Field.Kind.PLAIN);
            return line;
        } catch (StreamConstraintsException e) {
            throw ErrorCode.LOAD_TOO_LARGE.error(
                    "%s: %s", place(), e.getOriginalMessage().replaceFirst(", from `.*`", ""));
        } catch (JsonProcessingException e) {
            throw ErrorCode.INVALID_FILE.error("%s: the file is not valid JSON: %s", place(), JsonFields.reasonOf(e));
        } catch (IOException e) {
            throw range.file().unreadable(e);
        }
    }

    private String copyOfValue() throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator copy = JSON.createGenerator(text)) {
            do {
                if (parser.currentToken().isNumeric()) {
                    // As it was written, with every digit.
                    copy.writeNumber(parser.getText());
                } else {
                    copy.copyCurrentEvent(parser);
                }
                if (text.getBuffer().length() + copy.getOutputBuffered() > Limits.FIELD_CHARS) {
                    throw ErrorCode.LOAD_TOO_LARGE.error(
                            "%s, line %d: a row of JSON is longer than %,d characters, the most that a load takes",
                            range.file().name(), line.number(), Limits.FIELD_CHARS);
                }
            } while (!copy.getOutputContext().inRoot() && parser.nextToken() != null);
        }
        return text.toString();
    }

    private String place() {
        return "%s, line %d, character %d"
                .formatted(
                        range.file().name(),
                        parser.currentLocation().getLineNr(),
                        parser.currentLocation().getColumnNr());
    }

    @Override
    public double shareRead() {
        return stored.getCount() / Math.max(1.0, range.to() - range.from());
    }

    @Override
    public void close() {
        try {
            parser.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
