package dev.troupe.config.document;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Turns JSON into nodes that know their lines. Comments and trailing commas are accepted. */
final class JsonReader {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
            .enable(JsonReadFeature.ALLOW_YAML_COMMENTS)
            .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build();

    private final JsonParser parser;
    private final String name;
    private long values;

    private JsonReader(JsonParser parser, String name) {
        this.parser = parser;
        this.name = name;
    }

    static DocumentNode read(String text, String name) {
        try (JsonParser parser = FACTORY.createParser(text)) {
            JsonReader reader = new JsonReader(parser, name);
            parser.nextToken();
            DocumentNode root = reader.value(reader.here(), 0);
            if (parser.nextToken() != null) {
                throw new UserError(reader.here() + ": there is more after the closing brace. Remove it.");
            }
            return root;
        } catch (JsonProcessingException e) {
            String place = e.getLocation() == null
                    ? name
                    : Documents.place(name, e.getLocation().getLineNr());
            String problem = e.getOriginalMessage().replaceAll("(?s) \\((start marker|for \\w+ starting) at .*", "");
            throw new UserError(place + ": this is not valid JSON: " + Text.line(problem, 160) + ".", e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private DocumentNode value(String place, int depth) throws IOException {
        Documents.checkSize(place, depth, ++values);
        if (parser.currentToken() == JsonToken.START_OBJECT) {
            Map<String, DocumentNode> fields = new LinkedHashMap<>();
            while (parser.nextToken() != JsonToken.END_OBJECT) {
                String key = parser.currentName();
                String keyPlace = here();
                parser.nextToken();
                Documents.putField(fields, key, value(keyPlace, depth + 1));
            }
            return DocumentNode.map(place, fields);
        }
        if (parser.currentToken() == JsonToken.START_ARRAY) {
            List<DocumentNode> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(value(here(), depth + 1));
            }
            return DocumentNode.list(place, items);
        }
        if (parser.currentToken() == JsonToken.VALUE_STRING) {
            return DocumentNode.quoted(place, parser.getText());
        }
        return DocumentNode.scalar(place, parser.currentToken() == JsonToken.VALUE_NULL ? null : parser.getText());
    }

    private String here() {
        return Documents.place(name, parser.currentTokenLocation().getLineNr());
    }
}
