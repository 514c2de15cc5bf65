<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="0" failures="2" skipped="1" tests="4" time="0.028" timestamp="2026-12-25T09:17:51.495030+00:00" ><testcase classname="test_a.Cart" name="test_compares" time="0.001"><failure message="AssertionError: 'permission denied' != 'fine'&#10;- permission denied&#10;+ fine">self = &lt;test_a.Cart testMethod=test_compares&gt;

    def test_compares(self):
&gt;       self.assertEqual("permission denied", "fine")
E       AssertionError: 'permission denied' != 'fine'
E       - permission denied
E       + fine

test_a.py:7: AssertionError</failure></testcase><testcase classname="test_a.Cart" name="test_later" time="0.000"><skipped type="pytest.skip" message="later">/project/test_a.py:4: later</skipped></testcase><testcase classname="test_a.Cart" name="test_logs" time="0.000" /><testcase classname="test_a.Cart" name="test_reads" time="0.000"><failure message="FileNotFoundError: [Errno 2] No such file or directory: '/missing/file'">self = &lt;test_a.Cart testMethod=test_reads&gt;

    def test_reads(self):
&gt;       open("/missing/file")
E       FileNotFoundError: [Errno 2] No such file or directory: '/missing/file'

test_a.py:9: FileNotFoundError</failure></testcase></testsuite></testsuites>