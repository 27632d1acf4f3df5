goal: Move the tests from JUnit 4 to JUnit 5
verify: mvn -B -q test
protect: ["**/src/main/**"]
tasks:
  - id: dependency
    scope: [pom.xml]
    run: >-
      perl -pi -e 's/<groupId>junit</<groupId>org.junit.jupiter</;
      s/<artifactId>junit</<artifactId>junit-jupiter</; s/>4\.13\.2</>5.14.5</' pom.xml
    check: grep -q junit-jupiter pom.xml

  # A shard for each Maven module. JUnit 5 takes an assertion's message last.
  - id: tests
    needs: [dependency]
    each: {glob: "**/src/test/**/*.java", grep: 'org\.junit\.[A-Z]', by: pom.xml}
    run: |
      perl -pi -e '
        s/org\.junit\.Assert\./org.junit.jupiter.api.Assertions./;
        s/org\.junit\.(Test|Before|After);/org.junit.jupiter.api.$1;/;
        s/(\@|api\.)(Before|After)\b/$1$2Each/;
        s/assertEquals\(("[^"]*"), (.+, .+)\);/assertEquals($2, $1);/;
      ' "$@"
    check: '! git grep -nE "org\.junit\.[A-Z]|@Test\(" -- "$@"'
    prompt: Finish moving these tests to JUnit 5. Use assertThrows for an expected exception.
