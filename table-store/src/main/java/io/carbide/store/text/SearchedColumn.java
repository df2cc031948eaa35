package io.carbide.store.text;

import com.google.common.base.Splitter;
import io.carbide.store.values.Constraint;
import java.util.ArrayList;
import java.util.List;

/**
 * A column that is searched.
 *
 * @param ignoresCase whether the search may see it in another case than it is stored in
 */
record SearchedColumn(int id, boolean ignoresCase) {
    SearchedColumn inAnyCase() {
        return new SearchedColumn(id, true);
    }

    /** U+FFFD stands for any bytes that are not UTF-8, and so only parts words. */
    Constraint containing(CharSequence text) {
        return Constraint.allOf(Splitter.on('\uFFFD')
                .splitToStream(text)
                .filter(word -> Grams.of(word).length > 0)
                .<Constraint>map(word -> new Constraint.Mentions(id, word, ignoresCase))
                .toList());
    }

    /** A wrong escape implies nothing, so that the statement still fails on it. */
    Constraint like(String pattern, char escape) {
        List<Constraint> parts = new ArrayList<>();
        StringBuilder literal = new StringBuilder();
        for (int at = 0; at < pattern.length(); at++) {
            char next = pattern.charAt(at);
            if (next == escape) {
                if (++at == pattern.length() || ("%_" + escape).indexOf(pattern.charAt(at)) < 0) {
                    return Constraint.TRUE;
                }
                literal.append(pattern.charAt(at));
            } else if (next == '%' || next == '_') {
                parts.add(containing(literal));
                literal.setLength(0);
            } else {
                literal.append(next);
            }
        }
        return Constraint.allOf(parts).and(containing(literal));
    }
}
