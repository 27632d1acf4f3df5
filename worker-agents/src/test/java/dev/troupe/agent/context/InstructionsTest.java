package dev.troupe.agent.context;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.state.model.Assignment;
import dev.troupe.workspace.git.Revision;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class InstructionsTest {
    private static final String LINK = "-> ";

    /** An item's id is its content. */
    private record Commit(List<Item> items) implements Revision {
        @Override
        public byte[] content(Item item, int max) {
            return item.id().getBytes(UTF_8);
        }

        @Override
        public List<String> subjects(int max) {
            return List.of();
        }
    }

    private static Instructions of(String... pathsAndContents) {
        List<Revision.Item> items = new ArrayList<>();
        for (int i = 0; i < pathsAndContents.length; i += 2) {
            String content = pathsAndContents[i + 1];
            items.add(new Revision.Item(
                    pathsAndContents[i], content.startsWith(LINK) ? "120000" : "100644", content.replace(LINK, "")));
        }
        return new Instructions(new Commit(items), items);
    }

    @Test
    void everyRuleFileOfAFolderIsReadOnce() {
        assertThat(of("AGENTS.md", "First.", "CLAUDE.md", "@AGENTS.md\nSecond.", ".claude/CLAUDE.md", "Third.")
                        .forFolder(""))
                .containsOnlyOnce("First.")
                .contains("Second.", "Third.");
        assertThat(of("AGENTS.md", "First.", "CLAUDE.md", LINK + "AGENTS.md").forFolder(""))
                .containsOnlyOnce("First.");
    }

    @Test
    void importsAreFollowedThroughLinksAndCyclesButNotFromCodeOrOutOfTheCommit() {
        String rules = of(
                        ".claude/CLAUDE.md",
                        "See @../docs/a.md, and @top.md.\nMail me@no.md\n`x @no.md`\n```\n@no.md\n```\n@../../no.md @loop",
                        "docs",
                        LINK + "real",
                        "loop",
                        LINK + "loop",
                        "no.md",
                        "Never.",
                        "real/a.md",
                        "Alpha. @b\\ c.md",
                        "real/b c.md",
                        "Beta. @a.md",
                        "top.md",
                        "Top.")
                .forFolder("");
        assertThat(rules).containsOnlyOnce("Alpha.").contains("Beta.", "Top.").doesNotContain("Never.");
    }

    @Test
    void rulesPastTheLimitAreNamed() {
        assertThat(of("AGENTS.md", "@a.md @b.md", "a.md", "a".repeat(RuleFiles.MAX_CHARACTERS), "b.md", "Beta.")
                        .forFolder(""))
                .contains("[Read a.md for the rest.]", "Read these rules too: b.md")
                .doesNotContain("Beta.");
    }

    @Test
    void aSubfolderHasRulesInItsOwnClaudeFolder() {
        assertThat(of("web/.claude/CLAUDE.md", "No inline styles.", "web/a.js", "")
                        .forScope(new Assignment.Bounds(List.of("web/a.js"), List.of(), List.of())))
                .contains("(rules for web/)\nNo inline styles.");
    }

    @Test
    void nulsDoNotEmptyTheRules() {
        assertThat(of("AGENTS.md", "Use tabs.\0").forFolder("")).contains("Use tabs.");
        assertThat(of("AGENTS.md", "Use tabs.\n" + "\0".repeat(99)).forFolder(""))
                .contains("Use tabs.");
    }

    @Test
    void linkedSkillsAreListedOnceByTheirRealPaths() {
        assertThat(of(
                                ".agents/skills/file/SKILL.md",
                                LINK + "../../../docs/file.md",
                                ".agents/skills/port",
                                LINK + "../../skills/port/",
                                ".claude/skills",
                                LINK + "../skills",
                                "docs/file.md",
                                "No front matter.",
                                "skills/port/SKILL.md",
                                "---\ndescription: Ports.\n---\n",
                                "skills/tidy/SKILL.md",
                                "---\nname: neat\n---\n")
                        .skills())
                .endsWith("""
                        - file (docs/file.md):\s
                        - neat (skills/tidy/SKILL.md):\s
                        - port (skills/port/SKILL.md): Ports.
                        """);
    }

    @Test
    void aSkillIsDescribedWhateverElseItsFrontMatterHolds() {
        assertThat(of(
                                ".claude/skills/a/SKILL.md",
                                "---\nhint: [a] [b]\nname: \"port\"\ndescription: >\n  Ports\n\n  code.\ntools: *\n---\n",
                                ".claude/skills/b/SKILL.md",
                                "---\ndescription: Use for #123\n---\n",
                                ".claude/skills/c/SKILL.md",
                                "---\ndescription: Use when: porting\n  old code\n---\n")
                        .skills())
                .contains(
                        "- port (.claude/skills/a/SKILL.md): Ports code.\n",
                        ": Use for #123\n",
                        ": Use when: porting old code\n");
    }
}
