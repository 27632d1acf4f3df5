<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="7" failures="3" skipped="1">
	<testsuite name="shop/cart" tests="7" failures="3" errors="0" id="0" skipped="1" time="0.003" timestamp="2026-12-29T12:30:52Z">
		<testcase name="TestTotal" classname="shop/cart" time="0.000"></testcase>
		<testcase name="TestOdd" classname="shop/cart" time="0.000">
			<failure message="Failed"></failure>
		</testcase>
		<testcase name="TestOdd/1" classname="shop/cart" time="0.000"></testcase>
		<testcase name="TestOdd/2" classname="shop/cart" time="0.000">
			<failure message="Failed"><![CDATA[    cart_test.go:4: 2 is even]]></failure>
		</testcase>
		<testcase name="TestOdd/3" classname="shop/cart" time="0.000"></testcase>
		<testcase name="TestLater" classname="shop/cart" time="0.000">
			<skipped message="Skipped"><![CDATA[    cart_test.go:5: ]]></skipped>
		</testcase>
		<testcase name="TestFlaky" classname="shop/cart" time="0.000">
			<failure message="Failed"><![CDATA[    cart_test.go:6: first try]]></failure>
		</testcase>
	</testsuite>
</testsuites>
