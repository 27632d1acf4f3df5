package dev.troupe.agent.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SourceTokensTest {
    private static void same(String path, String one, String other) {
        assertThat(SourceTokens.of(path, one)).isEqualTo(SourceTokens.of(path, other));
    }

    private static void differ(String path, String one, String other) {
        assertThat(SourceTokens.of(path, one)).isNotEqualTo(SourceTokens.of(path, other));
    }

    @Test
    void layoutDoesNotCount() {
        same("A.java", "if (a) {\n  f(a, \"b\");\n}\n", "if(a){ f( a,\r\n\t\"b\" ) ;  }");
        same("a.py", "if a:\n    f(a, b)  # it's (odd\ng()\n", "if a :  \r\n\r\n  f(\n a,\n       b) #it's (odd\ng()");
        same("a.py", "if a:\n    # note\n    x = a + b\n", "if a:\n# note\n    x=a + \\\n b\n");
        same("a.py", "x = '''a\nb'''\n", "x='''a\r\nb'''\r\n");
        same("a.rs", "fn f<'a>(x: &'a T)", "fn f<'a> (x:&'a T)");
        same("a.txt", "It's long and isn't wrapped.", "It's long\nand isn't wrapped.");
        same("a.yml", "a:\n  - b: [1, 2]\n    c: 3\n", "a:\n    - b:  [1,\n       2]\n\n      c: 3\n");
        same("Makefile", "X=1\na: b c\n\tcc\n", "X = 1\n\na: b \\\n  c\n\tcc \n");
        same("a.sh", "if a; then\n  b | c\nfi\n", "if a ; then\n\tb|c\nfi\n");
    }

    @Test
    void wordsStayApart() {
        differ("a.c", "int x;", "intx;");
        differ("a.txt", "é è", "éè");
        differ("a.sh", "rm a /b", "rm a/b");
        differ("a.yml", "a: b", "a:b");
    }

    @Test
    void aStringCountsWhole() {
        differ("a.py", "x = \"a b 0\"", "x = \"ab0\"");
        differ("a.py", "x = f'a, b'", "x = f'a,b'");
        differ("a.py", "x = \"\"\"a\n  b\"\"\"", "x = \"\"\"a\nb\"\"\"");
        differ("a.js", "// don't `\nx = `a\n\n`", "// don't `\nx = `a\n`");
        differ("a.java", "f('\"', \"\\\" , \")", "f('\"', \"\\\", \")");
        differ("a.json", "\"" + "\\n".repeat(100_000) + " \"", "\"" + "\\n".repeat(100_000) + "\"");
    }

    @Test
    void aLineCountsWhereItIsSyntax() {
        differ("a.py", "if a:\n    f()\n    g()\n", "if a:\n    f()\ng()\n");
        differ("a.py", "if a:\n    f()\n    g()\n", "if a:\n    f()\n  g()\n");
        differ("tool", "#!/usr/bin/python3\nif a:\n f()\n g()\n", "#!/usr/bin/python3\nif a:\n f()\ng()\n");
        differ("a.py", "return\nf()\n", "return f()\n");
        differ("a.yaml", "- a:\n    b: 1\n", "- a:\n  b: 1\n");
        differ("a.yaml", "a: x[\nb:\n  c: 1\n", "a: x[\nb:\nc: 1\n");
        differ("sub/Makefile", "a:\n\tcc\n", "a:\n    cc\n");
        differ("a.sh", "a\nb\n", "a b\n");
        differ("a.c", "// note\nf();\n", "// note f();\n");
    }
}
