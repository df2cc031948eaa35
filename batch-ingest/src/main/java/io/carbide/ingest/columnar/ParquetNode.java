package io.carbide.ingest.columnar;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;

/**
 * A node of a Parquet file's schema. The library's own schema is not used, since it fails as a whole on one unknown type.
 *
 * @param definition the level from which a value of this node is present
 * @param repetition how many of this node and those above it are repeated
 * @param firstLeaf the position among the file's leaves of the first one under it
 * @param endLeaf the position after the last
 */
record ParquetNode(
        SchemaElement element, int definition, int repetition, List<ParquetNode> children, int firstLeaf, int endLeaf) {
    static ParquetNode rootOf(List<SchemaElement> schema) {
        Iterator<SchemaElement> rest = schema.iterator();
        return of(next(rest), 0, 0, 0, rest, 0);
    }

    private static ParquetNode of(
            SchemaElement element,
            int definition,
            int repetition,
            int firstLeaf,
            Iterator<SchemaElement> rest,
            int depth) {
        // A list or a map takes two levels.
        Sizes.requireDepth(depth / 2);
        List<ParquetNode> children = new ArrayList<>();
        int end = firstLeaf;
        for (int i = 0; i < element.getNum_children(); i++) {
            SchemaElement stored = next(rest);
            FieldRepetitionType kind = stored.getRepetition_type();
            if (kind == null) {
                throw Unreadable.damaged("its schema does not say whether " + stored.getName() + " is repeated");
            }
            ParquetNode child = of(
                    stored,
                    definition + (kind == FieldRepetitionType.REQUIRED ? 0 : 1),
                    repetition + (kind == FieldRepetitionType.REPEATED ? 1 : 0),
                    end,
                    rest,
                    depth + 1);
            children.add(child);
            end = child.endLeaf();
        }
        boolean isLeaf = depth > 0 && children.isEmpty() && element.isSetType();
        return new ParquetNode(element, definition, repetition, children, firstLeaf, isLeaf ? end + 1 : end);
    }

    private static SchemaElement next(Iterator<SchemaElement> rest) {
        if (!rest.hasNext()) {
            throw Unreadable.damaged("its schema ends early");
        }
        return rest.next();
    }

    String name() {
        return element.getName();
    }

    boolean isLeaf() {
        return children.isEmpty() && endLeaf > firstLeaf;
    }

    boolean isRepeated() {
        return element.getRepetition_type() == FieldRepetitionType.REPEATED;
    }

    Stream<ParquetNode> leaves() {
        return isLeaf() ? Stream.of(this) : children.stream().flatMap(ParquetNode::leaves);
    }
}
