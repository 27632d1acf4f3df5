package: tomlkit==0.13.2
goal: >
  Rename the exceptions KeyAlreadyPresent to DuplicateKeyError and NonExistentKey to MissingKeyError, in the code and its tests.
  The old names must still be importable from tomlkit.exceptions, with a DeprecationWarning. Add a test of that, and a changelog entry.
verify: python3 -B -m pytest -q -p no:cacheprovider tests
check: |
  python3 -B -W error - <<'END'
  import warnings, tomlkit, tomlkit.exceptions as e
  for old, new in (("KeyAlreadyPresent", "DuplicateKeyError"), ("NonExistentKey", "MissingKeyError")):
      with warnings.catch_warnings(record=True) as seen:
          warnings.simplefilter("always")
          assert getattr(e, old) is getattr(e, new) and getattr(e, new).__name__ == new
      assert [w.category for w in seen] == [DeprecationWarning]
  assert not hasattr(e, "NoSuchName")
  END
  test -z "$(git grep -lwE 'KeyAlreadyPresent|NonExistentKey' -- tomlkit ':!tomlkit/exceptions.py')"
  git grep -q -e deprecated_call -e DeprecationWarning -- tests
  grep -q DuplicateKeyError CHANGELOG.md
  python3 -B -m pytest -q -p no:cacheprovider tests
