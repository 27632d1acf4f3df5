<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="shop.CartTest" tests="8" skipped="1" failures="2" errors="0" timestamp="2026-12-29T12:33:39.624Z" time="0.414">
  <properties/>
  <testcase name="[1] 1" classname="shop.CartTest" time="0.076"/>
  <testcase name="[2] 2" classname="shop.CartTest" time="0.067">
    <failure message="org.opentest4j.AssertionFailedError: 2 is even ==&gt; expected: &lt;true&gt; but was: &lt;false&gt;" type="org.opentest4j.AssertionFailedError">org.opentest4j.AssertionFailedError: 2 is even ==&gt; expected: &lt;true&gt; but was: &lt;false&gt;
</failure>
  </testcase>
  <testcase name="[3] 3" classname="shop.CartTest" time="0.001"/>
  <testcase name="flaky()" classname="shop.CartTest" time="0.033">
    <failure message="org.opentest4j.AssertionFailedError: first try ==&gt; expected: &lt;false&gt; but was: &lt;true&gt;" type="org.opentest4j.AssertionFailedError">org.opentest4j.AssertionFailedError: first try ==&gt; expected: &lt;false&gt; but was: &lt;true&gt;
</failure>
  </testcase>
  <testcase name="later()" classname="shop.CartTest" time="0.001">
    <skipped/>
  </testcase>
  <testcase name="total()" classname="shop.CartTest" time="0.0"/>
  <testcase name="[1] 1" classname="shop.CartTest" time="0.001"/>
  <testcase name="[2] 2" classname="shop.CartTest" time="0.001"/>
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>
