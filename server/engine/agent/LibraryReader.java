package wheelslsp.agent;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import org.xml.sax.Attributes;
import org.xml.sax.ContentHandler;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.AttributesImpl;
import org.xml.sax.helpers.XMLFilterImpl;

/**
 * Reads the megabyte of XML in which Lucee declares its functions and tags. Java's parser runs once for each text, and
 * later engines replay the events that Lucee listens to.
 */
final class LibraryReader extends XMLFilterImpl {
    private static final char ATTRIBUTE = '@';
    private static final char START = '<';
    private static final char TEXT = '"';
    private static final char END = '>';
    /** No XML can hold this letter. */
    private static final char AFTER_EVENT = '\0';

    /** Each is a letter for its kind, and a text. */
    private final StringBuilder events = new StringBuilder();

    static Object create(Object self, Object[] arguments) {
        return new LibraryReader();
    }

    @Override
    public void parse(InputSource source) throws IOException, SAXException {
        String name = Store.nameOf(List.of(), contentOf(source), ".events");
        Optional<String> stored = Store.findText(name);
        if (stored.isPresent()) {
            replay(stored.get(), getContentHandler());
            return;
        }
        try {
            setParent(SAXParserFactory.newDefaultNSInstance().newSAXParser().getXMLReader());
        } catch (ParserConfigurationException error) {
            throw new SAXException(error);
        }
        super.parse(source);
        Store.keepText(name, events.toString());
    }

    /** Leaves `source` ready to be read again. */
    private static byte[] contentOf(InputSource source) throws IOException {
        if (source.getCharacterStream() == null) {
            byte[] bytes = source.getByteStream().readAllBytes();
            source.setByteStream(new ByteArrayInputStream(bytes));
            return bytes;
        }
        StringWriter text = new StringWriter();
        source.getCharacterStream().transferTo(text);
        source.setCharacterStream(new StringReader(text.toString()));
        return text.toString().getBytes(StandardCharsets.UTF_8);
    }

    private static void replay(String events, ContentHandler lucee) throws SAXException {
        AttributesImpl attributes = new AttributesImpl();
        int start = 0;
        while (start < events.length()) {
            int end = events.indexOf(AFTER_EVENT, start);
            replayEvent(events.charAt(start), events.substring(start + 1, end), attributes, lucee);
            start = end + 1;
        }
    }

    private static void replayEvent(char kind, String text, AttributesImpl attributes, ContentHandler lucee) throws SAXException {
        switch (kind) {
            case ATTRIBUTE -> {
                String[] nameAndValue = text.split("=", 2);
                attributes.addAttribute("", nameAndValue[0], nameAndValue[0], "CDATA", nameAndValue[1]);
            }
            case START -> {
                lucee.startElement("", text, text, attributes);
                attributes.clear();
            }
            case TEXT -> lucee.characters(text.toCharArray(), 0, text.length());
            default -> lucee.endElement("", text, text);
        }
    }

    @Override
    public void startElement(String uri, String localName, String name, Attributes attributes) throws SAXException {
        for (int index = 0; index < attributes.getLength(); index++) {
            note(ATTRIBUTE, attributes.getQName(index) + "=" + attributes.getValue(index));
        }
        note(START, name);
        super.startElement(uri, localName, name, attributes);
    }

    @Override
    public void characters(char[] letters, int start, int length) throws SAXException {
        note(TEXT, new String(letters, start, length));
        super.characters(letters, start, length);
    }

    @Override
    public void endElement(String uri, String localName, String name) throws SAXException {
        note(END, name);
        super.endElement(uri, localName, name);
    }

    private void note(char kind, String text) {
        events.append(kind).append(text).append(AFTER_EVENT);
    }
}
