# Builds core and then app, and stops at the first that has an error.
set -e
classes=$(mktemp -d)
trap 'rm -rf "$classes"' EXIT
for module in core app; do
  javac -cp "$classes" -d "$classes" $(find $module -name '*.java')
done
