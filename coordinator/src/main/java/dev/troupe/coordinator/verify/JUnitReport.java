package dev.troupe.coordinator.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNullElse;

import dev.troupe.coordinator.verify.TestResults.Outcome;
import dev.troupe.support.io.Hashes;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Reads one JUnit XML report as a stream, in bounded memory. It resolves no entity and opens no other file. */
final class JUnitReport {
    static final long MAX_FILE_BYTES = 256L << 20;

    /** The parser holds an attribute or a comment whole. */
    static final int MAX_VALUE_CHARACTERS = 16 << 20;

    private static final int MAX_DEPTH = 100;
    private static final int MAX_NAME_CHARACTERS = 200;
    private static final int MAX_MESSAGE_CHARACTERS = 400;

    /** A parameter's default {@code toString} differs from run to run, and only some runners add "()". */
    private static final Pattern INCIDENTAL = Pattern.compile("(?<=\\w)@\\p{XDigit}{5,8}\\b|\\(\\)$");

    private static final Pattern COLOUR = Pattern.compile("\uFFFD\\[[\\d;]*m");

    private final TestResults results = new TestResults();
    private final Deque<String> suites = new ArrayDeque<>();
    private final UnaryOperator<String> redact;
    private final Source source;
    private final Map<String, Integer> namesakes = new HashMap<>();
    private boolean byPytest;

    private JUnitReport(Source source, UnaryOperator<String> redact) {
        this.source = source;
        this.redact = redact;
    }

    /**
     * Returns nothing for a file of another kind.
     *
     * @param expected whether a file that is not even XML is a fault
     * @throws UserError with the reason, if it is a report and cannot be read
     */
    static Optional<TestResults> read(Path file, boolean expected, UnaryOperator<String> redact) {
        boolean isReport = expected;
        try (Source source = new Source(new InputStreamReader(Files.newInputStream(file, NOFOLLOW_LINKS), UTF_8))) {
            XMLStreamReader xml = factory().createXMLStreamReader(source);
            while (xml.next() != XMLStreamConstants.START_ELEMENT) {
                source.sinceEvent = 0;
            }
            isReport =
                    xml.getLocalName().equals("testsuite") || xml.getLocalName().equals("testsuites");
            if (isReport && Files.size(file) > MAX_FILE_BYTES) {
                throw new UserError("it is larger than " + (MAX_FILE_BYTES >> 20) + " MB");
            }
            return isReport ? Optional.of(new JUnitReport(source, redact).tests(xml)) : Optional.empty();
        } catch (XMLStreamException | IOException e) {
            if (!isReport) {
                return Optional.empty();
            }
            String cause = Text.line(String.valueOf(e.getMessage()).replaceFirst("(?s).*Message: ", ""), 200)
                    .replaceFirst("\\.$", "");
            throw new UserError(
                    e instanceof XMLStreamException xml && xml.getLocation() != null
                            ? "in line " + xml.getLocation().getLineNumber() + ", " + cause
                            : cause,
                    e);
        }
    }

    private static XMLInputFactory factory() {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        factory.setProperty(XMLInputFactory.IS_NAMESPACE_AWARE, false);
        factory.setProperty("jdk.xml.cdataChunkSize", 1 << 16);
        factory.setProperty("jdk.xml.maxElementDepth", MAX_DEPTH);
        // Newer JDKs count each &lt; against these, and with no DTD there is no other entity.
        factory.setProperty("jdk.xml.maxGeneralEntitySizeLimit", 0);
        factory.setProperty("jdk.xml.totalEntitySizeLimit", 0);
        return factory;
    }

    private TestResults tests(XMLStreamReader xml) throws XMLStreamException {
        for (int event = xml.getEventType(); event != XMLStreamConstants.END_DOCUMENT; event = next(xml)) {
            if (event == XMLStreamConstants.START_ELEMENT) {
                String name = attribute(xml, "name");
                byPytest |= xml.getLocalName().startsWith("testsuite") && name.matches("pytest( tests)?");
                if (xml.getLocalName().equals("testsuite")) {
                    suites.add(Text.clip(name, MAX_NAME_CHARACTERS));
                } else if (xml.getLocalName().equals("testcase")) {
                    testCase(xml, nameOf(attribute(xml, "classname"), name));
                }
            } else if (event == XMLStreamConstants.END_ELEMENT
                    && xml.getLocalName().equals("testsuite")) {
                suites.removeLast();
            }
        }
        return results;
    }

    /** Node's runner gives every test the class "test", and tells them apart by their suites. */
    private String nameOf(String className, String name) {
        String owner = className.isEmpty() || className.equals("test") ? String.join(".", suites) : className;
        String whole = owner.isEmpty() || owner.equals(name) ? name : owner + "." + name;
        String plain = redact.apply(INCIDENTAL.matcher(whole).replaceAll("")).replaceAll("\\s+", " ");
        if (className.equals("test")) {
            // Node names no file, so tests of one name in two files would look like two attempts at one.
            int namesake = namesakes.merge(Text.clip(plain, MAX_NAME_CHARACTERS), 1, Integer::sum);
            plain += namesake == 1 ? "" : " (" + namesake + ")";
        }
        return plain.length() <= MAX_NAME_CHARACTERS
                ? plain
                : Text.clip(plain, MAX_NAME_CHARACTERS) + Hashes.shortOf(plain, 8);
    }

    /** Surefire's flakyFailure and rerunFailure are earlier attempts, so they decide nothing. */
    private void testCase(XMLStreamReader xml, String name) throws XMLStreamException {
        boolean skipped = attribute(xml, "status").matches("notrun|disabled|skipped");
        String failure = null;
        for (int depth = 1; depth > 0; ) {
            int event = next(xml);
            depth += event == XMLStreamConstants.START_ELEMENT ? 1 : event == XMLStreamConstants.END_ELEMENT ? -1 : 0;
            if (event == XMLStreamConstants.START_ELEMENT && depth == 2) {
                skipped |= xml.getLocalName().equals("skipped");
                if (failure == null
                        && (xml.getLocalName().equals("failure")
                                || xml.getLocalName().equals("error"))) {
                    // A test that Node marks as "to do" is both skipped and failed, and does not fail its run.
                    failure = skipped ? null : messageOf(xml);
                    depth -= skipped ? 0 : 1;
                }
            }
        }
        if (byPytest) {
            // Its names are unique, and it writes a failed attempt of a rerun as if that had passed.
            results.forget(name);
        }
        results.add(
                name,
                failure != null ? Outcome.FAILED : skipped ? Outcome.SKIPPED : Outcome.PASSED,
                requireNonNullElse(failure, ""));
        if (results.names().size() > TestResults.MAX_TESTS) {
            throw new UserError("it has more than " + Text.count(TestResults.MAX_TESTS, "test"));
        }
    }

    /** Reads to the end of the element. Go's tools give every failure the message "Failed", and the cause as its text. */
    private String messageOf(XMLStreamReader xml) throws XMLStreamException {
        String message = attribute(xml, "message");
        boolean telling = !message.isBlank() && !message.equals("Failed");
        StringBuilder text = new StringBuilder(telling ? message : "");
        for (int depth = 1; depth > 0; ) {
            int event = next(xml);
            depth += event == XMLStreamConstants.START_ELEMENT ? 1 : event == XMLStreamConstants.END_ELEMENT ? -1 : 0;
            if (!telling && xml.isCharacters() && text.length() < 8 * MAX_MESSAGE_CHARACTERS) {
                text.append(xml.getText());
            }
        }
        return Text.line(COLOUR.matcher(redact.apply(text.toString())).replaceAll(""), MAX_MESSAGE_CHARACTERS);
    }

    private int next(XMLStreamReader xml) throws XMLStreamException {
        source.sinceEvent = 0;
        return xml.next();
    }

    private static String attribute(XMLStreamReader xml, String name) {
        return requireNonNullElse(xml.getAttributeValue(null, name), "");
    }

    /** Bounds what the parser reads for one event. It also lets through the colour codes of test output, which XML forbids. */
    private static final class Source extends FilterReader {
        private long sinceEvent;

        Source(Reader text) throws IOException {
            super(new BufferedReader(text));
            in.mark(1);
            if (in.read() != '\uFEFF') {
                in.reset();
            }
        }

        @Override
        public int read(char[] buffer, int offset, int length) throws IOException {
            int count = super.read(buffer, offset, length);
            for (int i = offset; i < offset + count; i++) {
                buffer[i] = buffer[i] < ' ' && "\t\n\r".indexOf(buffer[i]) < 0 ? '\uFFFD' : buffer[i];
            }
            sinceEvent += count;
            if (sinceEvent > MAX_VALUE_CHARACTERS) {
                throw new IOException("one value is longer than " + Text.count(MAX_VALUE_CHARACTERS, "character"));
            }
            return count;
        }
    }
}
