package io.carbide.store.text;

import java.util.Optional;

/** An expression that may be another dialect's function of a text, which is then its first child. What it seeks is its second. */
public interface TextFunction {
    enum Kind {
        /** Gives the text in upper or lower case. */
        CHANGES_CASE,
        /** Is true only if the text contains what it seeks. */
        FINDS_TEXT,
        /** Is true only if a regular expression of Java's is found in the text. */
        FINDS_REGEX,
        /** Is 0 or NULL unless the text contains what it seeks. */
        GIVES_POSITION
    }

    Optional<Kind> textKind();
}
