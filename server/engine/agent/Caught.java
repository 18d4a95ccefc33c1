package wheelslsp.agent;

import static java.wheelslsp.Hooks.PROCEED;

import java.util.ArrayDeque;
import java.util.Deque;
import lucee.runtime.exp.PageException;

/**
 * The exceptions that CFML caught last. Wheels' template for migrations catches each, and throws a new one with the same
 * text but neither its line nor its SQL.
 */
public final class Caught {
    private static final int KEPT = 20;
    /** The newest first. */
    private static final Deque<PageException> caught = new ArrayDeque<>();

    static synchronized Object note(Object page, Object[] arguments) {
        if (arguments[0] instanceof PageException exception && !caught.contains(exception)) {
            caught.addFirst(exception);
            if (caught.size() > KEPT) {
                caught.removeLast();
            }
        }
        return PROCEED;
    }

    /** The exception whose text `thrown` repeats, or else `thrown` itself. */
    public static synchronized PageException originOf(PageException thrown) {
        PageException origin = thrown;
        for (PageException earlier : caught) {
            String text = earlier.getMessage();
            boolean isRepeated = text != null && !text.isBlank() && (origin.getMessage() + origin.getDetail()).contains(text);
            if (isThrownByCfml(origin) && isRepeated) {
                origin = earlier;
            }
        }
        return origin;
    }

    private static boolean isThrownByCfml(PageException exception) {
        return exception.getClass().getSimpleName().equals("CustomTypeException");
    }

    static synchronized void forget() {
        caught.clear();
    }
}
