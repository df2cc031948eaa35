package io.carbide.router.fallback;

import io.carbide.engine.statement.Privilege;
import io.carbide.governance.allow.AllowedStorage;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.antlr.runtime.RecognitionException;
import org.antlr.runtime.TokenRewriteStream;
import org.antlr.runtime.tree.Tree;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.parse.HiveParser;
import org.apache.hadoop.hive.ql.parse.ParseDriver;

/**
 * What Hive's own grammar finds in a statement. Spark has no plan for one that it cannot parse or analyze, so this is
 * what the checks go by before Hive is given it.
 *
 * @param reads the names of tables, views and common table expressions, as written
 * @param functions in lower case
 */
public record HiveStatement(
        Kind kind, Set<List<String>> reads, Set<List<String>> writes, Set<String> cteNames, Set<String> functions) {
    /** What the statement does to the tables that it writes. */
    public enum Kind {
        QUERY,
        INSERT(Privilege.INSERT),
        OVERWRITE(Privilege.INSERT, Privilege.DELETE),
        CREATE(Privilege.CREATE),
        CREATE_IF_ABSENT(Privilege.CREATE),
        DELETE(Privilege.SELECT, Privilege.DELETE),
        /** UPDATE and MERGE. */
        CHANGE(Privilege.SELECT, Privilege.INSERT, Privilege.UPDATE, Privilege.DELETE),
        /** Of a table's files and statistics. */
        UPKEEP(Privilege.ALTER);

        private final List<Privilege> needs;

        Kind(Privilege... needs) {
            this.needs = List.of(needs);
        }

        public List<Privilege> needs() {
            return needs;
        }
    }

    /** Hive's parser backtracks, and is slow over long statements. */
    private static final int MAX_LENGTH = 1_000_000;

    /** These name a file or a class, run a program, or make something that ends with the connection. */
    private static final Set<Integer> NEVER_SENT = Set.of(
            HiveParser.TOK_TRANSFORM,
            HiveParser.TOK_PTBLFUNCTION,
            HiveParser.TOK_TABLELOCATION,
            HiveParser.TOK_PARTITIONLOCATION,
            HiveParser.TOK_TABLESERIALIZER,
            HiveParser.TOK_TABLEFILEFORMAT,
            HiveParser.TOK_STORAGEHANDLER,
            HiveParser.KW_EXTERNAL,
            HiveParser.KW_TEMPORARY);

    private static final Set<Integer> UPKEEP = Set.of(
            HiveParser.TOK_ALTERTABLE_MERGEFILES, HiveParser.TOK_ALTERTABLE_COMPACT, HiveParser.TOK_ALTERTABLE_TOUCH);
    private static final Set<Integer> ABOVE_TARGETS = Set.of(
            HiveParser.TOK_TAB,
            HiveParser.TOK_CREATETABLE,
            HiveParser.TOK_UPDATE_TABLE,
            HiveParser.TOK_DELETE_FROM,
            HiveParser.TOK_ALTERTABLE);
    private static final Set<Integer> CALLS =
            Set.of(HiveParser.TOK_FUNCTION, HiveParser.TOK_FUNCTIONDI, HiveParser.TOK_FUNCTIONSTAR);

    /** Hive's built-in functions that call any Java method or read any file. */
    private static final Pattern UNSAFE_FUNCTION = Pattern.compile("reflect2?|java_method|in_file|xpath.*");

    /** Other properties can name a class or a file. */
    private static final Pattern SAFE_PROPERTY =
            Pattern.compile("(orc|parquet)\\.[a-z._]+|transactional|auto\\.purge|comment");

    private static final Set<String> FORMATS = Set.of("textfile", "sequencefile", "rcfile", "orc", "parquet");

    private static final HiveConf SETTINGS = new HiveConf();

    /** Empty unless Hive can parse the statement and it reaches nothing but tables. */
    public static Optional<HiveStatement> parse(String sql) {
        return treeOf(sql).flatMap(root -> {
            Finder found = new Finder();
            found.visit(root, root);
            if (!found.isSafe) {
                return Optional.empty();
            }
            return kindOf(root, found)
                    .map(kind -> new HiveStatement(kind, found.reads, found.writes, found.cteNames, found.functions));
        });
    }

    /** Whether the text is HiveQL at all. */
    public static boolean isHiveQl(String sql) {
        return treeOf(sql).isPresent();
    }

    /** Hive's own list of the settings that it is safe to let a client change. */
    public static boolean isSafeSetting(String key) {
        return key.matches("[\\w.-]+")
                && key.matches(SETTINGS.getVar(HiveConf.ConfVars.HIVE_AUTHORIZATION_SQL_STD_AUTH_CONFIG_WHITELIST));
    }

    private static Optional<Tree> treeOf(String sql) {
        // Hive would expand a variable, from its own environment too, into something other than what was checked.
        if (sql.length() > MAX_LENGTH || sql.contains("${")) {
            return Optional.empty();
        }
        ParseDriver driver = new ParseDriver();
        ParseDriver.HiveLexerX lexer = driver.new HiveLexerX(driver.new ANTLRNoCaseStringStream(sql));
        lexer.setHiveConf(SETTINGS);
        HiveParser parser = new HiveParser(new TokenRewriteStream(lexer));
        parser.setHiveConf(SETTINGS);
        parser.setTreeAdaptor(ParseDriver.adaptor);
        try {
            Tree tree = (Tree) parser.statement().getTree();
            boolean isWhole = lexer.getErrors().isEmpty() && parser.getNumberOfSyntaxErrors() == 0;
            return isWhole ? Optional.of(tree.isNil() ? tree.getChild(0) : tree) : Optional.empty();
        } catch (RecognitionException | RuntimeException | StackOverflowError notHiveQl) {
            return Optional.empty();
        }
    }

    private static Optional<Kind> kindOf(Tree root, Finder found) {
        return Optional.ofNullable(
                switch (root.getType()) {
                    case HiveParser.TOK_QUERY -> {
                        if (found.writes.isEmpty()) {
                            yield Kind.QUERY;
                        }
                        yield found.overwrites ? Kind.OVERWRITE : Kind.INSERT;
                    }
                    case HiveParser.TOK_CREATETABLE ->
                        childrenOf(root).anyMatch(child -> child.getType() == HiveParser.TOK_IFNOTEXISTS)
                                ? Kind.CREATE_IF_ABSENT
                                : Kind.CREATE;
                    case HiveParser.TOK_DELETE_FROM -> Kind.DELETE;
                    case HiveParser.TOK_UPDATE_TABLE, HiveParser.TOK_MERGE -> Kind.CHANGE;
                    case HiveParser.TOK_ANALYZE -> Kind.UPKEEP;
                    case HiveParser.TOK_ALTERTABLE ->
                        childrenOf(root).anyMatch(child -> UPKEEP.contains(child.getType())) ? Kind.UPKEEP : null;
                    default -> null;
                });
    }

    private static Stream<Tree> childrenOf(Tree node) {
        return IntStream.range(0, node.getChildCount()).mapToObj(node::getChild);
    }

    /** One walk over the syntax tree. */
    private static final class Finder {
        private final Set<List<String>> reads = new LinkedHashSet<>();
        private final Set<List<String>> writes = new LinkedHashSet<>();
        private final Set<String> cteNames = new HashSet<>();
        private final Set<String> functions = new HashSet<>();
        private boolean isSafe = true;
        private boolean overwrites;

        void visit(Tree node, Tree parent) {
            int type = node.getType();
            isSafe &= !NEVER_SENT.contains(type);
            overwrites |= type == HiveParser.TOK_TAB && parent.getType() == HiveParser.TOK_DESTINATION;
            if (type == HiveParser.TOK_FILEFORMAT_GENERIC) {
                isSafe &= FORMATS.contains(nameOf(node.getChild(0)));
            } else if (type == HiveParser.TOK_DIR) {
                isSafe &= node.getChild(0).getType() == HiveParser.TOK_TMP_FILE;
            } else if (type == HiveParser.TOK_TABLEPROPERTY) {
                String key = StringUtils.substring(node.getChild(0).getText(), 1, -1);
                isSafe &= SAFE_PROPERTY.matcher(key).matches() && AllowedStorage.allowsProperty(key);
            } else if (CALLS.contains(type)) {
                String function = nameOf(node.getChild(0));
                functions.add(function);
                isSafe &= !UNSAFE_FUNCTION.matcher(function).matches();
            } else if (type == HiveParser.TOK_CTE) {
                childrenOf(node).forEach(query -> cteNames.add(nameOf(query.getChild(1))));
            } else if (type == HiveParser.TOK_MERGE) {
                writes.add(partsOf(node.getChild(0).getChild(0)));
            } else if (type == HiveParser.TOK_TABNAME && !namesAnAlias(parent)) {
                (ABOVE_TARGETS.contains(parent.getType()) ? writes : reads).add(partsOf(node));
            }
            childrenOf(node).forEach(child -> visit(child, node));
        }

        private static boolean namesAnAlias(Tree parent) {
            return parent.getType() == HiveParser.TOK_ALLCOLREF || parent.getType() == HiveParser.TOK_VIRTUAL_TABREF;
        }

        /** Hive reads {@code `a.b`} as the table b of the database a. */
        private static List<String> partsOf(Tree table) {
            return childrenOf(table)
                    .flatMap(part -> Arrays.stream(nameOf(part).split("\\.", -1)))
                    .toList();
        }

        private static String nameOf(Tree identifier) {
            return StringUtils.strip(identifier.getText(), "` ").toLowerCase(Locale.ROOT);
        }
    }
}
