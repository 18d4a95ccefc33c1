package wheelslsp.agent;

import static java.wheelslsp.Hooks.PROCEED;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.wheelslsp.Hooks.Interceptor;

/** Takes each message at the point where JavaMail would hand it to a server. */
public final class Mail {
    private static final int MAX_MESSAGES = 1000;
    private static final int MAX_BODY_BYTES = 64 * 1024;
    private static final Pattern CHARSET = Pattern.compile("(?i)charset=\"?([\\w.:-]+)");
    /** Lucee's `SMTPClient.SPOOL_NO`. */
    private static final int UNSPOOLED = 2;
    private static final long AUTHOR_MILLIS = 5000;

    /** The thread that runs `cfmail`, as seen from the one that it starts to do the sending. */
    private static final InheritableThreadLocal<Thread> author = new InheritableThreadLocal<>();
    private static volatile boolean sends;
    private static final List<Map<String, Object>> messages = Collections.synchronizedList(new ArrayList<>());

    static void begin(boolean sendsMail) {
        sends = sendsMail;
        messages.clear();
    }

    /** Those since the last call. */
    public static List<Map<String, Object>> take() {
        synchronized (messages) {
            List<Map<String, Object>> taken = new ArrayList<>(messages);
            messages.clear();
            return taken;
        }
    }

    /** Lucee would spool the message, to send it after the job, and would refuse it for lack of a server. */
    static Object sendAtOnce(Object client, Object[] arguments) throws ReflectiveOperationException {
        author.set(Thread.currentThread());
        Reflection.set(client, "spool", UNSPOOLED);
        if (!sends) {
            Reflection.set(client, "host", new String[] {"localhost"});
        }
        return PROCEED;
    }

    /** Lucee misses the signal of a sender that is done before the author waits, and then waits out its timeout. */
    static Object awaitAuthor(Object sender, Object[] arguments) throws InterruptedException {
        Thread own = author.get();
        Threads.waitUntil(() -> own == null || own.getState() == Thread.State.TIMED_WAITING, AUTHOR_MILLIS);
        return PROCEED;
    }

    /** Stands in for one of the transport's methods that would talk to the server. */
    static Interceptor answering(Boolean result) {
        return (transport, arguments) -> sends ? PROCEED : result;
    }

    static Object capture(Object transport, Object[] arguments) throws ReflectiveOperationException, IOException {
        if (messages.size() < MAX_MESSAGES) {
            messages.add(describe(arguments[0]));
        } else {
            Isolation.warn("The app wrote over " + MAX_MESSAGES + " mails. The later ones are not listed.");
        }
        return sends ? PROCEED : null;
    }

    private static Map<String, Object> describe(Object message) throws ReflectiveOperationException, IOException {
        Map<String, Object> mail = new LinkedHashMap<>();
        mail.put("from", String.join(", ", addresses(message, "From")));
        for (String header : List.of("to", "cc", "bcc")) {
            mail.put(header, addresses(message, header));
        }
        mail.put("subject", Reflection.call(message, "getSubject") instanceof String subject ? subject : "");
        List<String> texts = new ArrayList<>();
        List<String> attachments = new ArrayList<>();
        collectParts(message, texts, attachments);
        mail.put("body", texts.isEmpty() ? "" : texts.get(0).stripTrailing());
        mail.put("attachments", attachments);
        return mail;
    }

    private static List<String> addresses(Object message, String header) throws ReflectiveOperationException {
        String joined = (String) Reflection.call(message, "getHeader", header, ",");
        if (joined == null) {
            return List.of();
        }
        Object[] from = (Object[]) Reflection.call(message, "getFrom");
        Object[] recipients = (Object[]) Reflection.call(message, "getAllRecipients");
        Class<?> addressClass = (recipients == null ? from : recipients)[0].getClass();
        Object[] parsed = (Object[]) addressClass.getMethod("parse", String.class, boolean.class).invoke(null, joined, false);
        List<String> addresses = new ArrayList<>();
        for (Object address : parsed) {
            addresses.add((String) Reflection.call(address, "toUnicodeString"));
        }
        return addresses;
    }

    private static void collectParts(Object part, List<String> texts, List<String> attachments)
            throws ReflectiveOperationException, IOException {
        if (Reflection.call(part, "getFileName") instanceof String name) {
            attachments.add(name);
        } else if ((Boolean) Reflection.call(part, "isMimeType", "multipart/*")) {
            Object parts = Reflection.call(part, "getContent");
            for (int index = 0; index < (Integer) Reflection.call(parts, "getCount"); index++) {
                Object child = parts.getClass().getMethod("getBodyPart", int.class).invoke(parts, index);
                collectParts(child, texts, attachments);
            }
        } else {
            Matcher charset = CHARSET.matcher((String) Reflection.call(part, "getContentType"));
            try (InputStream content = (InputStream) Reflection.call(part, "getInputStream")) {
                texts.add(new String(content.readNBytes(MAX_BODY_BYTES), charset.find() ? charset.group(1) : "UTF-8"));
            }
        }
    }
}
