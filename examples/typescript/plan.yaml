goal: Move the package from CommonJS to ES modules
setup: {run: npm ci --no-audit --no-fund, when: [package-lock.json]}
verify: npm test
protect: [tsconfig.json]
tasks:
  # An ES module names the file that it imports, and a folder's index is not found by itself.
  - id: imports
    each: {glob: "{src,test}/**/*.ts", grep: 'from "\.', per: 2}
    run: |
      perl -MFile::Basename -pi -e '
        s{from "(\.[^"]*)(?<!\.js)"}{my $to = $1; -d dirname($ARGV) . "/$to" ? qq(from "$to/index.js") : qq(from "$to.js")}ge
      ' "$@"
    check: '! grep -Hn "from \"\." "$@" | grep -v "\.js\""'
    prompt: Give every relative import in these files the .js name of the file that it means.

  - id: switch
    needs: [imports]
    scope: [package.json]
    run: npm pkg set type=module
    check: npx --no-install tsc --noEmit
