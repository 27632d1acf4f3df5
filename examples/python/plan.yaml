goal: Replace the deprecated utcnow and utcfromtimestamp with times that know their zone
verify: python3 -m unittest
protect: ["tests/**"]
tasks:
  - id: calls
    each: {glob: "**/*.py", grep: 'utc(now|fromtimestamp)\(', per: 1}
    run: |
      perl -pi -e '
        s/\butcnow\(\)/now(timezone.utc)/g;
        s/\butcfromtimestamp(\(((?:[^()]++|(?1))*)\))/fromtimestamp($2, timezone.utc)/g;
      ' "$@"
    check: '! git grep -nE "utc(now|fromtimestamp)" -- "$@"'
    prompt: Replace utcnow and utcfromtimestamp with now and fromtimestamp, passing timezone.utc.

  # Its files are listed once the calls have landed, so the grep sees their work.
  - id: imports
    needs: [calls]
    each: {glob: "**/*.py", grep: 'timezone\.utc'}
    run: perl -pi -e 's/^(from datetime import .*)/$1, timezone/ unless /timezone/' "$@"
    check: '! grep -L "^from datetime import .*timezone" "$@" | grep .'
    prompt: Import timezone from datetime in these files.
