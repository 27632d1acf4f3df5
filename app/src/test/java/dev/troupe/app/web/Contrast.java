package dev.troupe.app.web;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** Measures the contrast of the text on a page against what is behind it, by the formula of WCAG 2. */
final class Contrast {
    private static final double MIN_RATIO = 4.5;

    /** A canvas lays the backgrounds over each other, so that it does the work for any way of writing a colour. */
    private static final String SCRIPT = """
            const canvas = document.createElement("canvas").getContext("2d", {willReadFrequently: true});
            const luminance = (colour, alpha = 1) => {
              canvas.globalAlpha = alpha;
              canvas.fillStyle = colour;
              canvas.fillRect(0, 0, 1, 1);
              const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map(v => v / 255)
                .map(v => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
              return 0.2126 * r + 0.7152 * g + 0.0722 * b;
            };
            return [...document.querySelectorAll("body *")].flatMap(element => {
              const own = [...element.childNodes].filter(node => node.nodeType === Node.TEXT_NODE);
              const text = element.placeholder || own.map(node => node.data).join("").trim();
              if (!text || !element.checkVisibility() || element.closest("[aria-disabled], :disabled")) return [];
              const layers = [];
              for (let each = element; each; each = each.parentElement) layers.unshift(getComputedStyle(each));
              const behind = layers.map(style => luminance(style.backgroundColor)).at(-1);
              const colour = getComputedStyle(element, element.placeholder ? "::placeholder" : null).color;
              const ink = luminance(colour, layers.reduce((all, style) => all * style.opacity, 1));
              const ratio = (Math.max(ink, behind) + 0.05) / (Math.min(ink, behind) + 0.05);
              return ratio < arguments[0] ? `${ratio.toFixed(2)} ${element.localName}.${element.className} ${text}` : [];
            });""";

    private Contrast() {}

    /** Describes each text that is too faint. Controls that are switched off are exempt. */
    static List<String> faintTexts(Browser browser) {
        return browser.script(SCRIPT, MIN_RATIO)
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }
}
