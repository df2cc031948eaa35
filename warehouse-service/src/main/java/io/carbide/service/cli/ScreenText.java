package io.carbide.service.cli;

import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.jline.utils.WCWidth;

/** Measures and breaks a line of printable text in a terminal's cells, of which a Chinese character takes two. */
final class ScreenText {
    /** What Spark draws a plan's tree with. */
    private static final String INDENTATION = " +-:";

    private ScreenText() {}

    static int width(String text) {
        return text.codePoints().map(ScreenText::width).sum();
    }

    private static int width(int character) {
        return Math.max(0, WCWidth.wcwidth(character));
    }

    static String paddingOf(String text, int width) {
        return " ".repeat(Math.max(0, width - width(text)));
    }

    /** The longest beginning that fits. */
    static String head(String text, int width) {
        int end = 0;
        int used = 0;
        while (end < text.length()) {
            used += width(text.codePointAt(end));
            if (used > width) {
                break;
            }
            end = text.offsetByCodePoints(end, 1);
        }
        return text.substring(0, end);
    }

    /** Breaks only where SQL that is copied from the screen still means the same, so a line may stay too long. */
    static List<String> wrap(String line, int width) {
        int depth = line.length() - StringUtils.stripStart(line, INDENTATION).length();
        String indent = " ".repeat(depth == 0 ? 0 : Math.min(depth + 2, width / 2));
        List<String> lines = new ArrayList<>();
        StringBuilder current = new StringBuilder();
        int used = 0;
        for (String word : wordsOf(line, depth)) {
            if (used > 0 && used + width(word.stripTrailing()) > width) {
                lines.add(current.toString().stripTrailing());
                current = new StringBuilder(indent);
                used = indent.length();
            }
            current.append(word);
            used += width(word);
        }
        lines.add(current.toString());
        return lines;
    }

    /** The same, but a word that is too long is cut. */
    static List<String> wrapStrictly(String line, int width) {
        List<String> lines = new ArrayList<>();
        for (String part : wrap(line, width)) {
            String rest = part;
            do {
                String head = head(rest, width);
                lines.add(head);
                rest = rest.substring(head.length());
            } while (!rest.isEmpty());
        }
        return lines;
    }

    /** Each with the spaces after it. Quoted text and a comment are never parted. */
    private static List<String> wordsOf(String line, int indentation) {
        List<String> words = new ArrayList<>();
        int start = 0;
        char quote = 0;
        for (int at = 0; at < line.length() - 1; at++) {
            char next = line.charAt(at);
            if (quote != 0) {
                at += next == '\\' ? 1 : 0;
                quote = next == quote ? 0 : quote;
            } else if (line.startsWith("--", at)) {
                break;
            } else if ("'\"`".indexOf(next) >= 0 && !isApostrophe(line, at)) {
                quote = next;
            } else if (next == ' ' && at >= indentation && line.charAt(at + 1) != ' ') {
                words.add(line.substring(start, at + 1));
                start = at + 1;
            }
        }
        words.add(line.substring(start));
        return words;
    }

    private static boolean isApostrophe(String line, int at) {
        return at > 0 && Character.isLetter(line.charAt(at - 1)) && line.startsWith("'s ", at);
    }
}
