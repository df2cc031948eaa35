package io.carbide.system;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.node.Node;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/**
 * What a page of the manual tells its reader to type. An {@code sh} block holds commands, an {@code sql} block holds
 * statements for {@code carbide sql}, and a {@code text} block shows what the block before it prints. Any other block is an error.
 *
 * @param name the page's path in the repository
 */
record ManualPage(String name, List<Step> steps) {
    private static final Pattern STARTS_A_SERVER = Pattern.compile("bin/carbide (demo|serve)\\b.*");

    enum Kind {
        COMMANDS,
        /** One command that keeps running. */
        SERVER,
        STATEMENTS
    }

    /** Given in a comment just above the block, which the reader does not see. */
    enum Mark {
        NONE(""),
        FAILS("<!-- test: fails -->"),
        REPEATED("<!-- test: repeat until the output matches -->"),
        ON_STOCK("<!-- test: run on stock CarbonData -->"),
        NOT_RUN("<!-- test: not run, because \\S.* -->");

        private final String comment;

        Mark(String comment) {
            this.comment = comment;
        }
    }

    record Step(int line, Kind kind, Mark mark, String text, Optional<ShownOutput> shown) {}

    static ManualPage parse(Path root, String name) throws IOException {
        Blocks blocks = new Blocks(name);
        Parser.builder()
                .includeSourceSpans(IncludeSourceSpans.BLOCKS)
                .build()
                .parse(Files.readString(root.resolve(name)))
                .accept(blocks);
        return new ManualPage(name, List.copyOf(blocks.steps));
    }

    String placeOf(Step step) {
        return name + ":" + step.line();
    }

    private static final class Blocks extends AbstractVisitor {
        private final String page;
        private final List<Step> steps = new ArrayList<>();

        Blocks(String page) {
            this.page = page;
        }

        @Override
        public void visit(FencedCodeBlock block) {
            switch (block.getInfo()) {
                case "sh" -> add(block, kindOfCommands(block));
                case "sql" -> add(block, Kind.STATEMENTS);
                case "text" -> addOutput(block);
                default -> throw error(block, "a block must be sh, sql or text, but is '" + block.getInfo() + "'");
            }
        }

        @Override
        public void visit(IndentedCodeBlock block) {
            throw error(block, "an indented block cannot be run; fence it");
        }

        private static Kind kindOfCommands(FencedCodeBlock block) {
            return STARTS_A_SERVER.matcher(block.getLiteral().strip()).matches() ? Kind.SERVER : Kind.COMMANDS;
        }

        private void add(FencedCodeBlock block, Kind kind) {
            steps.add(new Step(lineOf(block), kind, markOf(block), block.getLiteral(), Optional.empty()));
        }

        private void addOutput(FencedCodeBlock block) {
            Step last = steps.isEmpty() ? null : steps.remove(steps.size() - 1);
            if (last == null || last.shown().isPresent() || last.mark() == Mark.NOT_RUN) {
                throw error(block, "no block that is run gives this output");
            }
            ShownOutput shown = new ShownOutput(block.getLiteral());
            steps.add(new Step(last.line(), last.kind(), last.mark(), last.text(), Optional.of(shown)));
        }

        private Mark markOf(FencedCodeBlock block) {
            String comment = block.getPrevious() instanceof HtmlBlock html
                    ? html.getLiteral().strip()
                    : "";
            return Stream.of(Mark.values())
                    .filter(mark -> comment.matches(mark.comment))
                    .findFirst()
                    .orElseThrow(() -> error(block, "unknown mark " + comment));
        }

        private IllegalArgumentException error(Node block, String problem) {
            return new IllegalArgumentException(page + ":" + lineOf(block) + ": " + problem);
        }

        private static int lineOf(Node block) {
            return block.getSourceSpans().get(0).getLineIndex() + 1;
        }
    }
}
