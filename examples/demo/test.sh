#!/bin/sh
set -e
classes=$(mktemp -d)
trap 'rm -rf "$classes"' EXIT
find src test -name '*.java' -exec javac -d "$classes" {} +
java -cp "$classes" shop.CheckoutTest
