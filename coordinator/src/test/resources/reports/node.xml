<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testsuite name="cart" time="0.008035" disabled="0" errors="0" tests="5" failures="1" skipped="1">
		<testcase name="adds" time="0.004988" classname="test"/>
		<testcase name="odd 1" time="0.000242" classname="test"/>
		<testcase name="odd 2" time="0.000697" classname="test" failure="2 is even">
			<failure type="testCodeFailure" message="2 is even">
[Error [ERR_TEST_FAILURE]: 2 is even] { code: 'ERR_TEST_FAILURE', failureType: 'testCodeFailure', cause: [AssertionError [ERR_ASSERTION]: 2 is even] { generatedMessage: false, code: 'ERR_ASSERTION', actual: 0, expected: true, operator: '==' } }
			</failure>
		</testcase>
		<testcase name="odd 3" time="0.000246" classname="test"/>
		<testcase name="later" time="0.000157" classname="test">
			<skipped type="skipped" message="true"/>
		</testcase>
	</testsuite>
	<testsuite name="stock" time="0.000479" disabled="0" errors="0" tests="1" failures="1" skipped="0">
		<testcase name="adds" time="0.000300" classname="test" failure="always">
			<failure type="testCodeFailure" message="always">
[Error [ERR_TEST_FAILURE]: always] { code: 'ERR_TEST_FAILURE', failureType: 'testCodeFailure', cause: [AssertionError [ERR_ASSERTION]: always] { generatedMessage: false, code: 'ERR_ASSERTION', actual: undefined, expected: undefined, operator: 'fail' } }
			</failure>
		</testcase>
	</testsuite>
	<testcase name="top" time="0.000254" classname="test"/>
	<testcase name="todo" time="0.004700" classname="test" failure="not yet">
		<skipped type="todo" message="true"/>
		<failure type="testCodeFailure" message="not yet">
[Error [ERR_TEST_FAILURE]: not yet] { code: 'ERR_TEST_FAILURE', failureType: 'testCodeFailure', cause: [AssertionError [ERR_ASSERTION]: not yet] { generatedMessage: false, code: 'ERR_ASSERTION', actual: undefined, expected: undefined, operator: 'fail' } }
		</failure>
	</testcase>
	<!-- tests 8 -->
	<!-- suites 2 -->
	<!-- pass 4 -->
	<!-- fail 2 -->
	<!-- cancelled 0 -->
	<!-- skipped 1 -->
	<!-- todo 1 -->
	<!-- duration_ms 260.057452 -->
</testsuites>
