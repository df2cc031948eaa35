package io.carbide.hive.migrate;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** A report as tables of text. One that has no rows is left out. */
public record Page(String title, String headline, List<Table> tables) {
    private static final String HEAD =
            """
            <!DOCTYPE html>
            <html lang="en">
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
            <style>
            :root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif }
            body { max-width: 75rem; margin: 2rem auto; padding: 0 1rem }
            table { border-collapse: collapse; width: 100% }
            th, td { padding: .35rem .75rem .35rem 0; text-align: left; vertical-align: top; border-bottom: 1px solid #8884 }
            td:first-child, td:last-child { overflow-wrap: anywhere }
            </style>
            """;

    /** Each row has a cell for each heading. */
    public record Table(String title, List<String> headings, List<List<String>> rows) {
        static Table of(String title, List<String> headings, Stream<List<?>> rows) {
            return new Table(
                    title,
                    headings,
                    rows.map(row -> row.stream()
                                    .map(cell -> String.valueOf(cell).replace('\n', ' '))
                                    .toList())
                            .toList());
        }
    }

    public String text() {
        StringBuilder text = new StringBuilder();
        for (Table table : filled()) {
            List<List<String>> lines = new ArrayList<>(List.of(table.headings()));
            lines.addAll(table.rows());
            int[] widths = IntStream.range(0, table.headings().size())
                    .map(column -> lines.stream()
                            .mapToInt(line -> line.get(column).length())
                            .max()
                            .orElse(0))
                    .toArray();
            text.append(table.title()).append('\n');
            for (List<String> line : lines) {
                String padded = IntStream.range(0, widths.length)
                        .mapToObj(column -> "  " + StringUtils.rightPad(line.get(column), widths[column]))
                        .collect(Collectors.joining());
                text.append(padded.stripTrailing()).append('\n');
            }
            text.append('\n');
        }
        return text.append(headline).append('\n').toString();
    }

    /** One page that loads nothing. */
    public String html() {
        StringBuilder html = new StringBuilder(HEAD)
                .append(String.join("\n", element("title", title), element("h1", title), element("p", headline), ""));
        for (Table table : filled()) {
            html.append(element("h2", table.title())).append("\n<table>\n").append(row("th", table.headings()));
            table.rows().forEach(cells -> html.append(row("td", cells)));
            html.append("</table>\n");
        }
        return html.append("</html>\n").toString();
    }

    private List<Table> filled() {
        return tables.stream().filter(table -> !table.rows().isEmpty()).toList();
    }

    private static String row(String tag, List<String> cells) {
        return cells.stream().map(cell -> element(tag, cell)).collect(Collectors.joining("", "<tr>", "</tr>\n"));
    }

    private static String element(String tag, String text) {
        return "<" + tag + ">"
                + com.google.common.html.HtmlEscapers.htmlEscaper().escape(text) + "</" + tag + ">";
    }
}
