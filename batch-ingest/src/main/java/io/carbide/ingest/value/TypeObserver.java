package io.carbide.ingest.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import io.carbide.ingest.value.TypeGuess.Shape;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells a {@link TypeGuess} what each value looks like, with the readers that will load it. Not for sharing between threads. */
public final class TypeObserver {
    private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');
    private static final int MAX_BYTES_PER_CHAR = 3;
    /** A leading zero or plus, digits in groups, or the like of 12E3: as a number it would not read back the same. */
    private static final Pattern CODE = Pattern.compile("\\+\\d.*|-?0\\d.*|\\d+[eE]\\d+|\\d+( \\d+)++");

    private static final Pattern PADDED = Pattern.compile("-?\\d+\\.\\d+0|-0|\\s.*|.*\\s");

    private final Spelling spelling;
    private final NumberReader numbers;
    private final TimeReader times;
    private final boolean digitsMayBeTimes;

    public TypeObserver(Spelling spelling) {
        this.spelling = spelling;
        this.numbers = new NumberReader(spelling.decimalMark());
        this.times = TimeReader.forTimestamps(spelling);
        // Any whole number is a count since 1970, so that format says nothing about which columns hold times.
        this.digitsMayBeTimes = Stream.of(spelling.dateFormat(), spelling.timestampFormat())
                .anyMatch(format -> format != null && !format.startsWith("epoch"));
    }

    /** Takes one value into account; its place is asked for only if the value is in doubt. */
    public void observe(Field field, TypeGuess guess, Supplier<String> place) {
        if (field.length() > ValueReaders.MAX_TEXT_BYTES / MAX_BYTES_PER_CHAR
                && field.toString().getBytes(UTF_8).length > ValueReaders.MAX_TEXT_BYTES) {
            guess.addLongText();
        }
        field.trim();
        if (guess.isSettled() || spelling.isNull(field)) {
            return;
        }
        guess.addValue();
        try {
            classify(field, guess);
        } catch (BadValue e) {
            // An impossible date gets no say here: it is a bad row if the column turns out to hold dates.
            if (e.reason() == BadValue.Reason.FOREIGN) {
                guess.addStray(Field.show(field));
            } else if (e.reason() == BadValue.Reason.AMBIGUOUS) {
                guess.addDoubt(() -> place.get() + ": " + Field.show(field) + " " + e.getMessage());
            }
        }
    }

    /** Keeps a folder's value as text where a number would be taken for another folder's, as 1.10 for 1.1. */
    public void observeName(Field field, TypeGuess guess) {
        if (!guess.isSettled() && PADDED.matcher(field).matches()) {
            guess.addCode();
        }
    }

    private void classify(Field field, TypeGuess guess) {
        String value = field.toString();
        boolean digitsOnly = DIGIT.matchesAllOf(value);
        Optional<Moment> moment = digitsOnly && !digitsMayBeTimes ? Optional.empty() : moment(field, digitsOnly);
        if (moment.isPresent()) {
            guess.add(moment.get().time() == null ? Shape.DATE : Shape.TIMESTAMP);
        } else if (field.kind() == Field.Kind.STRING) {
            // JSON has numbers and booleans of its own, so such a string is text on purpose.
            guess.addStray(Field.show(field));
        } else if (value.equalsIgnoreCase("true") || value.equalsIgnoreCase("false")) {
            guess.add(Shape.BOOLEAN);
        } else if (field.kind() != Field.Kind.TYPED && isCode(value, digitsOnly)) {
            guess.addCode();
        } else {
            number(field, guess);
        }
    }

    private static boolean isCode(String value, boolean digitsOnly) {
        return digitsOnly
                ? value.length() > 1 && value.charAt(0) == '0'
                : CODE.matcher(value).matches();
    }

    private Optional<Moment> moment(Field field, boolean digitsOnly) {
        return digitsOnly ? times.formatted(field) : times.known(field);
    }

    private void number(Field field, TypeGuess guess) {
        try {
            if (!Double.isFinite(numbers.floating(field))) {
                guess.add(Shape.NOT_FINITE);
                return;
            }
        } catch (BadValue e) {
            if (e.reason() != BadValue.Reason.UNFIT) {
                throw e;
            }
            guess.addBeyondDouble();
        }
        guess.addNumber(numbers.exact(field));
    }
}
