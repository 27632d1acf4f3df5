goal: Replace the deprecated io/ioutil with io and os
verify: go test -vet=off ./...
protect: ["**/*_test.go"]
tasks:
  - id: calls
    each: {glob: "**/*.go", grep: 'ioutil\.', per: 1}
    run: |
      for rule in 'ioutil.ReadAll -> io.ReadAll' 'ioutil.ReadFile -> os.ReadFile' 'ioutil.WriteFile -> os.WriteFile'; do
        gofmt -w -r "$rule" "$@" || exit
      done
    check: '! git grep -n "ioutil\." -- "$@"'
    prompt: Replace the calls to ioutil that are left. Mind that os.ReadDir returns DirEntry values.

  # gofmt sorts the imports, and drops one that is there twice.
  - id: imports
    needs: [calls]
    each: {glob: "**/*.go", grep: '"io/ioutil"'}
    run: |
      perl -0pi -e 'my $code = $_; s{\t"io/ioutil"\n}{join "", map "\t\"$_\"\n", grep $code =~ /\b$_\./, qw(io os)}e' "$@"
      gofmt -w "$@"
    check: go build ./...
    prompt: Replace the import of io/ioutil with those that these files need.
