package io.carbide.ingest.columnar;

import org.apache.parquet.VersionParser;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Type;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type.Repetition;
import org.jspecify.annotations.Nullable;

/** The entries of one leaf in one row group of a Parquet file, each a value or the level at which it is absent. */
final class ParquetLeaf {
    private final ParquetNode node;
    private final Type type;
    private final ColumnReader entries;
    private long left;

    ParquetLeaf(ParquetNode node, ColumnMetaData chunk, Source source, VersionParser.@Nullable ParsedVersion writer) {
        this.node = node;
        this.type = node.element().getType();
        this.left = chunk.getNum_values();
        if (left <= 0 || chunk.getType() != type) {
            throw Unreadable.damaged("its footer contradicts itself");
        }
        PrimitiveTypeName name =
                type == Type.BYTE_ARRAY ? PrimitiveTypeName.BINARY : PrimitiveTypeName.valueOf(type.name());
        PrimitiveType physical =
                new PrimitiveType(Repetition.REQUIRED, name, node.element().getType_length(), node.name());
        this.entries = new ColumnReaderImpl(
                new ColumnDescriptor(new String[] {node.name()}, physical, node.repetition(), node.definition()),
                new ParquetPages(node, chunk, source),
                new PrimitiveConverter() {},
                writer);
    }

    int definition() {
        if (left == 0) {
            throw Unreadable.damaged("the column has fewer values than the file has rows");
        }
        return entries.getCurrentDefinitionLevel();
    }

    int repetition() {
        return left == 0 ? 0 : entries.getCurrentRepetitionLevel();
    }

    Object take(RowAllowance allowance) {
        if (definition() != node.definition()) {
            throw disagreement();
        }
        Object value =
                switch (type) {
                    case BOOLEAN -> entries.getBoolean();
                    case INT32 -> (long) entries.getInteger();
                    case INT64 -> entries.getLong();
                    case FLOAT -> entries.getFloat();
                    case DOUBLE -> entries.getDouble();
                    case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY, INT96 -> {
                        Binary bytes = entries.getBinary();
                        allowance.spendBytes(bytes.length());
                        yield bytes.getBytes();
                    }
                };
        advance();
        return value;
    }

    void skipAbsent(int presentFrom) {
        if (definition() >= presentFrom) {
            throw disagreement();
        }
        advance();
    }

    private void advance() {
        left--;
        entries.consume();
    }

    void requireEnd() {
        if (left != 0) {
            throw Unreadable.damaged(node.name() + " has more values than the file has rows");
        }
    }

    private static Unreadable disagreement() {
        return Unreadable.damaged("the column's parts disagree on which values are NULL");
    }
}
