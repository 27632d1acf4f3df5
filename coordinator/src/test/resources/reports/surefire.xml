<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" version="3.0.2" name="shop.CartTest" time="0.008" tests="2" errors="0" skipped="0" failures="1">
  <properties>
  </properties>
  <testcase name="odd(int)[1]" classname="shop.CartTest" time="0.038"/>
  <testcase name="odd(int)[2]" classname="shop.CartTest" time="0.022">
    <failure message="2 is even ==&gt; expected: &lt;true&gt; but was: &lt;false&gt;" type="org.opentest4j.AssertionFailedError"><![CDATA[org.opentest4j.AssertionFailedError: 2 is even ==> expected: <true> but was: <false>
]]></failure>
    <rerunFailure message="2 is even ==&gt; expected: &lt;true&gt; but was: &lt;false&gt;" type="org.opentest4j.AssertionFailedError">
      <stackTrace><![CDATA[org.opentest4j.AssertionFailedError: 2 is even ==> expected: <true> but was: <false>
]]></stackTrace>
    </rerunFailure>
  </testcase>
  <testcase name="odd(int)[3]" classname="shop.CartTest" time="0.004"/>
  <testcase name="flaky" classname="shop.CartTest" time="0.001">
    <flakyFailure message="first try ==&gt; expected: &lt;false&gt; but was: &lt;true&gt;" type="org.opentest4j.AssertionFailedError">
      <stackTrace><![CDATA[org.opentest4j.AssertionFailedError: first try ==> expected: <false> but was: <true>
]]></stackTrace>
    </flakyFailure>
  </testcase>
  <testcase name="later" classname="shop.CartTest" time="0.0">
    <skipped message="void shop.CartTest.later() is @Disabled"/>
  </testcase>
  <testcase name="total" classname="shop.CartTest" time="0.003"/>
  <testcase name="positive(int)[1]" classname="shop.CartTest" time="0.002"/>
  <testcase name="positive(int)[2]" classname="shop.CartTest" time="0.001"/>
</testsuite>
