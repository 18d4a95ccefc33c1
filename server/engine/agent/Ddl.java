package wheelslsp.agent;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Finds what SQL drops and renames, in the dialects that Wheels supports. */
public final class Ddl {
    public enum Kind { DROP_SCHEMA, DROP_TABLE, DROP_COLUMN, RENAME_TABLE, RENAME_COLUMN }

    /** Names are in lower case, without quotes or schema. Those that do not apply are empty. */
    public record Change(Kind kind, String table, String column, String newName) {}

    /** What else `ALTER TABLE` can drop or rename. */
    private static final Set<String> NOT_COLUMNS = Set.of("constraint", "index", "key", "foreign", "primary", "check",
            "unique", "partition", "default", "period", "system");
    /** Wheels changes a column on SQLite by copying the table to this name, and dropping the old one. */
    private static final String SQLITE_COPY = "_wheels_new_";

    private final SqlTokens tokens;
    private final List<Change> changes = new ArrayList<>();

    private Ddl(String sql) {
        tokens = new SqlTokens(sql);
    }

    public static List<Change> changesIn(String sql) {
        Ddl parser = new Ddl(sql);
        while (!parser.tokens.isAtEnd()) {
            parser.statement();
        }
        return parser.changes;
    }

    /** Tried at each token, because SQL Server and the procedural dialects need no `;` before a statement. */
    private void statement() {
        if (tokens.take("drop", "table")) {
            tokens.take("if", "exists");
            do {
                add(Kind.DROP_TABLE, tokens.name(), "", "");
            } while (tokens.take(","));
        } else if (tokens.take("drop", "schema") || tokens.take("drop", "database")) {
            tokens.take("if", "exists");
            add(Kind.DROP_SCHEMA, tokens.name(), "", "");
        } else if (tokens.take("drop", "all", "objects")) {
            add(Kind.DROP_SCHEMA, "", "", "");
        } else if (tokens.take("alter", "table")) {
            alterTable();
        } else if (tokens.take("rename", "table")) {
            do {
                String old = tokens.name();
                tokens.take("to");
                add(Kind.RENAME_TABLE, old, "", tokens.name());
            } while (tokens.take(","));
        } else if (tokens.take("sp_rename")) {
            renameOnSqlServer();
        } else if (tokens.take("insert", "into")) {
            String copy = tokens.name();
            if (copy.startsWith(SQLITE_COPY)) {
                add(Kind.RENAME_TABLE, copy.substring(SQLITE_COPY.length()), "", copy);
            }
        } else if (tokens.take("exec") || tokens.take("execute")) {
            tokens.take("immediate");
            tokens.take("sp_executesql");
            tokens.take("(");
            changes.addAll(changesIn(tokens.string()));
        } else {
            tokens.skip();
        }
    }

    private void alterTable() {
        tokens.take("if", "exists");
        tokens.take("only");
        String table = tokens.name();
        boolean isDroppingColumns = false;
        do {
            if (tokens.take("drop")) {
                isDroppingColumns = tokens.take("column") || !tokens.isAtAny(NOT_COLUMNS);
            } else if (!tokens.isAtLastOfList()) {
                isDroppingColumns = false;
                rename(table);
            }
            if (isDroppingColumns) {
                dropColumns(table);
            }
        } while (tokens.skipToNextClause());
    }

    private void dropColumns(String table) {
        tokens.take("if", "exists");
        boolean isList = tokens.take("(");
        do {
            add(Kind.DROP_COLUMN, table, tokens.name(), "");
        } while (isList && tokens.take(","));
        tokens.take(")");
    }

    private void rename(String table) {
        if (tokens.take("change")) {
            tokens.take("column");
            add(Kind.RENAME_COLUMN, table, tokens.name(), tokens.name());
        } else if (tokens.take("alter", "column")) {
            String column = tokens.name();
            if (tokens.take("rename", "to")) {
                add(Kind.RENAME_COLUMN, table, column, tokens.name());
            }
        } else if (tokens.take("rename", "to") || tokens.take("rename", "as")) {
            add(Kind.RENAME_TABLE, table, "", tokens.name());
        } else if (tokens.take("rename") && (tokens.take("column") || !tokens.isAtAny(NOT_COLUMNS))) {
            String first = tokens.name();
            if (tokens.take("to")) {
                add(Kind.RENAME_COLUMN, table, first, tokens.name());
            } else {
                add(Kind.RENAME_TABLE, table, "", first);
            }
        }
    }

    /** `sp_rename 'a.b', 'c'` does not say whether `a` is a schema or a table, so both readings are given. */
    private void renameOnSqlServer() {
        String[] parts = plain(tokens.string()).split("\\.", -1);
        tokens.take(",");
        String newName = plain(tokens.string());
        if (parts.length > 1) {
            add(Kind.RENAME_COLUMN, parts[parts.length - 2], parts[parts.length - 1], newName);
        }
        if (!tokens.take(",") || tokens.string().equalsIgnoreCase("object")) {
            add(Kind.RENAME_TABLE, parts[parts.length - 1], "", newName);
        }
    }

    private static String plain(String name) {
        return name.replaceAll("[\\[\\]]", "").toLowerCase(Locale.ROOT);
    }

    private void add(Kind kind, String table, String column, String newName) {
        changes.add(new Change(kind, table, column, newName));
    }
}
