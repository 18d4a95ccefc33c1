package wheelslsp.agent;

/** A database's values as JSON can hold them. */
final class SqlValues {
    private static final int MAX_TEXT_LENGTH = 2000;

    static Object plain(Object value) {
        if (value == null || value instanceof Boolean) {
            return value;
        }
        if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
            return number;
        }
        if (value instanceof byte[] bytes) {
            return "(" + bytes.length + " bytes)";
        }
        String text = value.toString();
        return text.length() <= MAX_TEXT_LENGTH
                ? text
                : text.substring(0, MAX_TEXT_LENGTH) + "… (cut from " + text.length() + " characters)";
    }
}
