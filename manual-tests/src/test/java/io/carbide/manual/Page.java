package io.carbide.manual;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.ext.heading.anchor.IdGenerator;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.Code;
import org.commonmark.node.Heading;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.node.Text;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/** The relative links and pictures of a Markdown file, and the anchors that GitHub gives its headings. */
record Page(List<Reference> references, Set<String> anchors) {
    private static final Parser PARSER = Parser.builder()
            .extensions(List.of(TablesExtension.create()))
            .includeSourceSpans(IncludeSourceSpans.BLOCKS_AND_INLINES)
            .build();

    record Reference(int line, String written, Path file, Optional<String> anchor) {}

    static Page read(Path file) throws IOException {
        Collector collector = new Collector(file);
        PARSER.parse(Files.readString(file)).accept(collector);
        return new Page(List.copyOf(collector.references), Set.copyOf(collector.anchors));
    }

    private static final class Collector extends AbstractVisitor {
        private final Path file;
        private final IdGenerator ids = IdGenerator.builder().build();
        private final List<Reference> references = new ArrayList<>();
        private final Set<String> anchors = new HashSet<>();
        private final StringBuilder words = new StringBuilder();

        Collector(Path file) {
            this.file = file;
        }

        @Override
        public void visit(Heading heading) {
            words.setLength(0);
            visitChildren(heading);
            anchors.add(ids.generateId(words.toString()));
        }

        @Override
        public void visit(Text text) {
            words.append(text.getLiteral());
        }

        @Override
        public void visit(Code code) {
            words.append(code.getLiteral());
        }

        @Override
        public void visit(Link link) {
            add(link, link.getDestination());
        }

        @Override
        public void visit(Image image) {
            add(image, image.getDestination());
        }

        private void add(Node node, String destination) {
            URI uri = URI.create(destination);
            if (!uri.isAbsolute()) {
                Path target = uri.getPath().isEmpty() ? file : file.resolveSibling(uri.getPath());
                int line = node.getSourceSpans().get(0).getLineIndex() + 1;
                references.add(
                        new Reference(line, destination, target.normalize(), Optional.ofNullable(uri.getFragment())));
            }
            visitChildren(node);
        }
    }
}
