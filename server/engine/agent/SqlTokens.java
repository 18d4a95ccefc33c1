package wheelslsp.agent;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** A cursor over the words, names, strings and marks of SQL. Comments are left out. */
final class SqlTokens {
    private enum Type { WORD, QUOTED_NAME, STRING, MARK }

    private record Token(Type type, String text) {}

    private final List<Token> tokens = new ArrayList<>();
    private int position;

    SqlTokens(String sql) {
        int at = 0;
        while (at < sql.length()) {
            at = read(sql, at);
        }
    }

    /** Returns where the next token may start. */
    private int read(String sql, int at) {
        char first = sql.charAt(at);
        if (sql.startsWith("--", at)) {
            return after(sql, "\n", at);
        }
        if (sql.startsWith("/*", at)) {
            return after(sql, "*/", at + 2);
        }
        if (first == '\'' || sql.regionMatches(true, at, "N'", 0, 2)) {
            return readQuoted(sql, sql.indexOf('\'', at) + 1, '\'', Type.STRING);
        }
        if (first == '"' || first == '`' || first == '[') {
            return readQuoted(sql, at + 1, first == '[' ? ']' : first, Type.QUOTED_NAME);
        }
        int end = at;
        while (end < sql.length() && isWordPart(sql.charAt(end), end == at)) {
            end++;
        }
        if (end > at) {
            tokens.add(new Token(Type.WORD, sql.substring(at, end).toLowerCase(Locale.ROOT)));
            return end;
        }
        if (!Character.isWhitespace(first)) {
            tokens.add(new Token(Type.MARK, String.valueOf(first)));
        }
        return at + 1;
    }

    private static boolean isWordPart(char letter, boolean isFirst) {
        return Character.isLetterOrDigit(letter) || letter == '_' || (letter == '$' && !isFirst);
    }

    private static int after(String sql, String close, int from) {
        int found = sql.indexOf(close, from);
        return found < 0 ? sql.length() : found + close.length();
    }

    private int readQuoted(String sql, int at, char close, Type type) {
        StringBuilder text = new StringBuilder();
        for (; at < sql.length(); at++) {
            boolean isDoubled = at + 1 < sql.length() && sql.charAt(at + 1) == close;
            if (sql.charAt(at) == close && !isDoubled) {
                break;
            }
            text.append(sql.charAt(at) == close ? sql.charAt(++at) : sql.charAt(at));
        }
        tokens.add(new Token(type, text.toString()));
        return at + 1;
    }

    boolean isAtEnd() {
        return position >= tokens.size();
    }

    void skip() {
        position++;
    }

    /** That of the next token. */
    String text() {
        return tokens.get(position).text;
    }

    /** Whether a dot follows the next token. */
    boolean isAtQualifier() {
        return is(1, ".");
    }

    private boolean is(int offset, String word) {
        if (position + offset >= tokens.size()) {
            return false;
        }
        Token token = tokens.get(position + offset);
        return (token.type == Type.WORD || token.type == Type.MARK) && token.text.equals(word);
    }

    boolean isAtAny(Set<String> words) {
        return words.stream().anyMatch(word -> is(0, word));
    }

    /** Whether one token is all there is before the next comma or the end, as with `b` in `DROP COLUMN a, b`. */
    boolean isAtLastOfList() {
        return position + 1 >= tokens.size() || is(1, ",") || is(1, ";");
    }

    /** Moves past these words or marks, if they come next. */
    boolean take(String... words) {
        for (int offset = 0; offset < words.length; offset++) {
            if (!is(offset, words[offset])) {
                return false;
            }
        }
        position += words.length;
        return true;
    }

    boolean isAtQualifiedName() {
        return is(1, ".");
    }

    /** The parts of a dotted name, of which some may be empty. */
    List<String> nameParts() {
        List<String> parts = new ArrayList<>();
        do {
            boolean isName = !isAtEnd() && tokens.get(position).type != Type.MARK;
            parts.add(isName ? tokens.get(position++).text.toLowerCase(Locale.ROOT) : "");
        } while (take("."));
        return parts;
    }

    /** The last part of a dotted name, or "". */
    String name() {
        List<String> parts = nameParts();
        return parts.get(parts.size() - 1);
    }

    /** Moves past the next `;`. Returns false if there is none. */
    boolean skipToNextStatement() {
        while (!isAtEnd() && !is(0, ";")) {
            position++;
        }
        return take(";");
    }

    /** The string that comes next, or "". */
    String string() {
        return !isAtEnd() && tokens.get(position).type == Type.STRING ? tokens.get(position++).text : "";
    }

    /** Moves past the next comma outside parentheses. Returns false, and stops there, where a new statement begins. */
    boolean skipToNextClause() {
        for (int depth = 0; !isAtEnd() && !is(0, ";") && !is(1, "table"); position++) {
            if (depth == 0 && take(",")) {
                return true;
            }
            depth += is(0, "(") ? 1 : is(0, ")") ? -1 : 0;
        }
        return false;
    }
}
