package wheelslsp.agent;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The other databases that SQL reaches over a connection that is already open. */
public final class SqlTargets {
    /** A table's name follows. Elsewhere, `a.b` is a column of a table or an alias. */
    private static final Set<String> BEFORE_TABLE = Set.of("from", "join", "into", "update", "table", "truncate", "exists",
            "delete", "insert", "merge", "view", "call", "exec", "execute");
    private static final Set<String> BEFORE_DATABASE = Set.of("use", "database", "schema", "search_path");

    /** The databases and schemas that qualify a table's name, or that the statement switches to or drops. */
    public static List<String> containersIn(String sql) {
        SqlTokens tokens = new SqlTokens(sql);
        List<String> containers = new ArrayList<>();
        while (!tokens.isAtEnd()) {
            if (tokens.isAtAny(BEFORE_DATABASE)) {
                tokens.skip();
                tokens.take("if", "exists");
                tokens.take("to");
                tokens.take("=");
                containers.add(tokens.name());
            } else if (tokens.isAtAny(BEFORE_TABLE)) {
                tokens.skip();
                tokens.take("only");
                // Not past a word that may itself precede the name, as in `DELETE FROM`.
                if (tokens.isAtQualifiedName()) {
                    List<String> parts = tokens.nameParts();
                    containers.addAll(parts.subList(0, parts.size() - 1));
                }
            } else {
                tokens.skip();
            }
        }
        return containers;
    }

    /** The files that SQLite's `ATTACH` opens. A name that is computed or bound is given as `(computed)`. */
    public static List<String> attachedIn(String sql) {
        SqlTokens tokens = new SqlTokens(sql);
        List<String> files = new ArrayList<>();
        do {
            if (tokens.take("attach")) {
                tokens.take("database");
                String file = tokens.string();
                files.add(tokens.take("as") ? file : "(computed)");
            }
        } while (tokens.skipToNextStatement());
        return files;
    }
}
