package dev.troupe.support.glob;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GlobAdviceTest {
    private static final List<String> FILES =
            List.of("tests/t.py", "src/gen/g.py", "src/Main.java", "web/yarn.lock", "vendor/lib", "odd{/a");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            test/**          | tests/**
            Tests/**         | tests/**
            gen/**           | **/gen/**
            **/gen           | **/gen/**
            src/*.py         | src/**/*.py
            **/*.lok         | **/*.lock
            src/main.java    | src/Main.java
            tests\\t.py      | tests/t.py
            vendor/lib/**    | vendor/lib
            documentation/** |
            **/*.json        |
            """)
    void theNearestPatternMatchesSomething(String typed, String meant) {
        assertThat(GlobAdvice.nearest(typed, FILES).orElse(null)).isEqualTo(meant);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            src/**.py        | src/**/*.py
            **.{ts,js}       | **/*.{ts,js}
            **/test**        | **/test*/**
            a**b/c           | a*b/c
            src/**/*.py      |
            {src/**,lib/**}  |
            a\\**            |
            """)
    void starsInsideANameAreSetApart(String typed, String meant) {
        assertThat(GlobAdvice.forStarsInName(typed).orElse(null)).isEqualTo(meant);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            *.py      | **/*.py
            src/*.py  | src/**/*.py
            pom.xml   | **/pom.xml
            src/a.py  |
            **/*.py   |
            src/**    |
            """)
    void aWiderPatternGoesIntoFolders(String typed, String wider) {
        assertThat(GlobAdvice.wider(typed).orElse(null)).isEqualTo(wider);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {test,src}/**         | tests/**
            {web,vendro}/*        | vendor/*
            {test,tests}/**       |
            {spec,tests}/**       |
            **/*.{py,pyi,jav}     |
            src/Main.{jav,kt}     |
            """)
    void anAlternativeIsMisspeltIfACloseNameWouldMatchMore(String typed, String meant) {
        assertThat(GlobAdvice.misspelling(typed, FILES, false)
                        .map(GlobAdvice.Misspelling::meant)
                        .orElse(null))
                .isEqualTo(meant);
    }
}
