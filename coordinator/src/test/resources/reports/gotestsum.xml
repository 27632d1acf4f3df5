<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="10" failures="5" errors="0" time="0.554486">
	<testsuite tests="10" failures="5" skipped="1" time="0.004000" name="shop/cart" timestamp="2026-12-29T12:30:51Z">
		<properties>
		</properties>
		<testcase classname="shop/cart" name="TestOdd/2" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestOdd/2&#xA;    cart_test.go:4: 2 is even&#xA;--- FAIL: TestOdd/2 (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="shop/cart" name="TestOdd" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestOdd&#xA;--- FAIL: TestOdd (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="shop/cart" name="TestFlaky" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestFlaky&#xA;    cart_test.go:6: first try&#xA;--- FAIL: TestFlaky (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="shop/cart" name="TestOdd/2" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestOdd/2&#xA;    cart_test.go:4: 2 is even&#xA;--- FAIL: TestOdd/2 (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="shop/cart" name="TestOdd" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestOdd&#xA;--- FAIL: TestOdd (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="shop/cart" name="TestLater" time="0.000000">
			<skipped message="=== RUN   TestLater&#xA;    cart_test.go:5: &#xA;--- SKIP: TestLater (0.00s)&#xA;"></skipped>
		</testcase>
		<testcase classname="shop/cart" name="TestTotal" time="0.000000"></testcase>
		<testcase classname="shop/cart" name="TestOdd/1" time="0.000000"></testcase>
		<testcase classname="shop/cart" name="TestOdd/3" time="0.000000"></testcase>
		<testcase classname="shop/cart" name="TestFlaky" time="0.000000"></testcase>
	</testsuite>
</testsuites>
