package io.lakeferry.connector.sqlserver;

import static java.util.stream.Collectors.toSet;

import io.lakeferry.connector.jdbc.SqlText;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import io.lakeferry.core.source.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** T-SQL allows neither WITH nor a plain ORDER BY inside brackets, so a query is taken apart before it is put there. */
final class TransactSql extends SqlText {
    static final TransactSql SQL = new TransactSql();

    /** A word, a quoted text or name, or any other sign. Comments are found apart, as they may be nested. */
    private static final Pattern TOKEN = Pattern.compile(
            "[\\p{L}\\p{N}_@#$]++|'(?:[^']++|'')*+'|\"(?:[^\"]++|\"\")*+\"|\\[(?:[^]]++|]])*+]|--[^\\r\\n]*+|/\\*|\\S");

    private static final Pattern COMMENT_SIGN = Pattern.compile("/\\*|\\*/");

    /** @param word in upper case */
    private record Token(String word, int start) {}

    private TransactSql() {
        super("\"");
    }

    @Override
    public String prelude(Relation relation) {
        if (!(relation instanceof Relation.Query query)) {
            return "";
        }
        String text = bare(query);
        List<Token> tokens = outerTokens(text);
        return text.substring(tokens.get(0).start(), firstSelect(tokens).start());
    }

    @Override
    public String select(Relation relation) {
        if (!(relation instanceof Relation.Query query)) {
            return super.select(relation);
        }
        String text = bare(query);
        List<Token> tokens = outerTokens(text);
        Set<String> words = tokens.stream().map(Token::word).collect(toSet());
        boolean plainOrder = words.contains("ORDER") && !words.contains("TOP") && !words.contains("OFFSET");
        return text.substring(firstSelect(tokens).start()) + (plainOrder ? "OFFSET 0 ROWS" : "");
    }

    private static Token firstSelect(List<Token> tokens) {
        if (tokens.get(0).word().equals("(")) {
            return tokens.get(0);
        }
        return tokens.stream()
                .filter(token -> token.word().equals("SELECT")
                        && (token.equals(tokens.get(0)) || tokens.get(0).word().equals("WITH")))
                .findFirst()
                .orElseThrow(TransactSql::notOneSelect);
    }

    /** Those outside brackets and comments, without the semicolon that is often put before WITH. */
    private static List<Token> outerTokens(String text) {
        List<Token> tokens = new ArrayList<>();
        Matcher next = TOKEN.matcher(text);
        int depth = 0;
        for (int position = 0; next.find(position); ) {
            String word = next.group().toUpperCase(Locale.ROOT);
            position = word.equals("/*") ? endOfComment(text, next.end()) : next.end();
            depth -= word.equals(")") ? 1 : 0;
            if (depth < 0
                    || (word.equals(";") && !tokens.isEmpty())
                    || (depth == 0 && word.matches("INSERT|UPDATE|DELETE|EXEC|EXECUTE"))) {
                throw notOneSelect();
            }
            if (depth == 0 && !word.equals(";") && !word.equals("/*") && !word.startsWith("--")) {
                tokens.add(new Token(word, next.start()));
            }
            depth += word.equals("(") ? 1 : 0;
        }
        if (tokens.isEmpty()) {
            throw notOneSelect();
        }
        return tokens;
    }

    private static int endOfComment(String text, int start) {
        Matcher sign = COMMENT_SIGN.matcher(text).region(start, text.length());
        for (int depth = 1; sign.find(); ) {
            depth += sign.group().equals("/*") ? 1 : -1;
            if (depth == 0) {
                return sign.end();
            }
        }
        return text.length();
    }

    private static LakeferryException notOneSelect() {
        return ErrorCode.SOURCE_REFUSED.exception(
                "the query is not a single SELECT",
                "Give one SELECT, with or without WITH; put anything more into a view or a function.");
    }
}
