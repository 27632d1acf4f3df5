goal: Move helpers.py to textkit/slugs.py and update what imports it. Leave nothing at the old path.
verify: python3 -B -c 'import blog, feed'
files:
  helpers.py: |
    def slug(title):
        return "-".join(title.lower().split())
  textkit/__init__.py: |
    """Small text tools."""
  blog.py: |
    from helpers import slug


    def url(title):
        return "/posts/" + slug(title)
  feed.py: |
    def entry_id(title):
        import helpers

        return "tag:" + helpers.slug(title)
check: |
  test ! -e helpers.py
  python3 -B - <<'END'
  import blog, feed
  from textkit.slugs import slug
  assert (slug("A B"), blog.url("A B"), feed.entry_id("A B")) == ("a-b", "/posts/a-b", "tag:a-b")
  END
  test "$(grep -rl --include='*.py' 'lower()' . | wc -l)" -eq 1
solution: |
  mv helpers.py textkit/slugs.py
  sed -i.bak 's/from helpers/from textkit.slugs/; s/import helpers/from textkit import slugs/; s/helpers\./slugs./' blog.py feed.py && rm ./*.bak
