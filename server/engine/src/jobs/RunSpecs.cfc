/** Runs test files one by one, so that a broken one costs only itself, and reports each case as it ends. */
component {

	boolean function perform(required job, required struct input) {
		variables.job = arguments.job;
		variables.unitRun = {started: false};
		if (input.showsLedgerFirst) {
			var verdict = awaitVerdict(input.listsTables);
			if (!verdict.runs) {
				return false;
			}
			if (!isNull(verdict.populate)) {
				populate(verdict.populate);
			}
		} else if (!isNull(input.populate)) {
			populate(input.populate);
		}
		variables.wantedName = input.name;
		variables.filesRun = job.agent("FilesRun");
		job.emit({"kind": "set_up", "used": filesRun.take()});
		for (var file in input.files) {
			job.liftTimeout();
			job.emit({"kind": "file_started"});
			try {
				runFile(file);
			} catch (any error) {
				reportBroken(error);
			}
			takeOutput();
			job.emit({"kind": "set_up", "used": filesRun.takeLasting()});
			job.emit({"kind": "file_finished", "used": filesRun.take()});
		}
		try {
			if (unitRun.started) {
				callIfDefined(unitRun.last, "afterAll");
			}
		} catch (any error) {
			reportBroken(error);
		}
		return true;
	}

	/** Returns the client's `Verdict` on the database. */
	private struct function awaitVerdict(required boolean listsTables) {
		var boot = request.wheelsLsp.boot;
		var ledger = createObject("component", "wheelslsp.Ledger").readLedger(job, listsTables);
		job.emit({"kind": "ledger", "ledger": ledger, "has_app_started": boot.hasAppStarted});
		var verdict = job.awaitReply() ?: {runs: false};
		if (verdict.runs) {
			boot.enterRequest();
		} else {
			// This start of the app is no part of the specs' coverage.
			job.order.options.recordsLines = false;
		}
		return verdict;
	}

	/** Includes tests/populate.cfm, as Wheels' own runner does. */
	private function populate(required struct order) {
		if (application.keyExists("wo") && fileExists(expandPath("/tests/populate.cfm"))) {
			application.wo.$include(template = "/tests/populate.cfm");
		}
		if (!isNull(order.stamp)) {
			job.database.setStamp(order.stamp);
		}
	}

	private function runFile(required struct file) {
		var metadata = getComponentMetadata(file.component);
		if (metadata.type == "interface" || (metadata.abstract ?: false)) {
			return;
		}
		if (inherits(metadata, "wheels.Test")) {
			runRocketUnit(file);
		} else {
			runTestBox(file);
		}
	}

	private boolean function inherits(required struct metadata, required string name) {
		return right("." & metadata.fullName, len(name) + 1) == "." & name
			|| (metadata.keyExists("extends") && inherits(metadata.extends, name));
	}

	/** The line on which a function or closure begins. */
	private numeric function lineOf(required any body) {
		return getMetadata(body).position.start ?: 0;
	}

	private boolean function isSelected(required struct file, required numeric line) {
		return isNull(file.only) || (line >= file.only.firstLine && line <= file.only.lastLine);
	}

	private boolean function hasWantedTitle(required struct file, required struct testCase) {
		if (!len(wantedName) && !file.titles.len()) {
			return true;
		}
		var event = eventAbout(testCase, "");
		var titles = duplicate(event.suites).append(event.name);
		var isListed = !file.titles.len() || file.titles.some((listed) => compare(listed.toList(chr(0)), titles.toList(chr(0))) == 0);
		return isListed && (!len(wantedName) || findNoCase(wantedName, titles.toList(" > ")) || findNoCase(wantedName, titles.toList(" ")));
	}

	private function reportStart(required struct testCase) {
		job.emit(eventAbout(testCase, "case_started"));
		takeOutput();
		variables.printed = getPageContext().pushBody();
	}

	/** What has been printed since the case began. */
	private string function takeOutput() {
		if (isNull(variables.printed)) {
			return "";
		}
		var text = trim(printed.getString());
		structDelete(variables, "printed");
		getPageContext().popBody();
		// A dump begins with many times its own size in styles and script.
		return len(text) ? job.shown(text.replaceAll("(?is)<(script|style)\b.*?</\1>| (?:class|style|onclick|title|id)=""[^""]*""", "")) : "";
	}

	private struct function eventAbout(required struct testCase, required string kind) {
		var suites = testCase.suites.map((title) => job.shown(title));
		return {"kind": kind, "suites": suites, "name": job.shown(testCase.name), "line": testCase.line};
	}

	private function report(required struct testCase, required string status, numeric millis = 0, any error = {}) {
		var event = eventAbout(testCase, "case_finished").append({"status": status, "millis": int(millis), "output": takeOutput()});
		if (!structIsEmpty(error)) {
			event["exception"] = job.describe(error);
		}
		job.emit(event);
	}

	private function reportBroken(required any error) {
		job.emit({"kind": "file_failed", "exception": job.describe(error)});
	}

	// TestBox: Wheels 3 and 4

	private function runTestBox(required struct file) {
		var isBundled = fileExists(expandPath("/wheels/wheelstest/system/TestBox.cfc"));
		var statuses = {"Passed": "passed", "Failed": "failed", "Error": "errored", "Skipped": "skipped"};
		// The selected cases that have not ended yet, by id.
		var waiting = structNew("ordered");

		var results = createObject("component", isBundled ? "wheels.wheelstest.system.TestBox" : "testbox.system.TestBox")
			.init(bundles = [file.component], options = {coverage: {enabled: false}})
			.runRaw(callbacks = {
				onSuiteStart: (target, results, suite) => {
					if (!isNull(file.only) || file.titles.len() || len(wantedName)) {
						// What the user pointed at wins over a focus elsewhere in the file.
						target.$focusedTargets = {suites: [], specs: []};
					}
					select(file, target, suite, [], waiting);
				},
				onSpecStart: (target, results, suite, spec) => {
					job.liftTimeout();
					reportStart(waiting[spec.id]);
				},
				onSpecEnd: (target, results, suite, spec) => {
					var stats = results.getSuiteStats(suite.id).specStats.filter((each) => each.id == spec.id)[1];
					report(waiting[spec.id], statuses[stats.status], stats.totalDuration, errorOf(stats));
					waiting.delete(spec.id);
				},
				onSuiteEnd: (target, results, suite) => {
					// TestBox says nothing about the cases of a skipped suite.
					waiting.each((id, testCase) => report(testCase, "skipped"));
					waiting.clear();
				}
			});

		for (var bundle in results.getBundleStats()) {
			if (!isSimpleValue(bundle.globalException)) {
				reportBroken(bundle.globalException);
			}
		}
	}

	/** Some versions of TestBox keep only the parts of a failed assertion. */
	private any function errorOf(required struct stats) {
		if (stats.status == "Failed" && structIsEmpty(stats.error)) {
			return {message: stats.failMessage, detail: stats.failDetail ?: "", tagContext: stats.failOrigin};
		}
		return stats.error;
	}

	/** Drops the cases that were not asked for, and notes the others in `waiting`. */
	private function select(required struct file, required target, required struct suite, required array parents, required struct waiting) {
		var suites = duplicate(parents).append(toString(suite.name));
		var isWhole = !isNull(file.only.suite) && isTitled(suite, file.only.suite) && hasSelectedCase(file, suite);
		var scope = isWhole ? {titles: file.titles} : file;
		var kept = [];
		// TestBox derives ids from titles, which may repeat.
		suite.id = createUUID();
		// A case that fails to run in a thread would vanish without a word.
		suite.asyncAll = false;
		for (var spec in suite.specs) {
			var line = lineOf(spec.body ?: target[spec.name]);
			var testCase = {suites: spec.keyExists("body") ? suites : [], name: toString(spec.name), line: line};
			if (isSelected(scope, line) && hasWantedTitle(file, testCase)) {
				spec.id = createUUID();
				kept.append(spec);
				waiting[spec.id] = testCase;
			}
		}
		suite.specs = kept;
		for (var child in suite.suites) {
			select(scope, target, child, suites, waiting);
		}
	}

	private boolean function isTitled(required struct suite, required string title) {
		return compare(reReplace(suite.name, "^(Feature:|Story:|Scenario:|Given|When) ", ""), title) == 0
			|| compare(suite.name, title) == 0;
	}

	private boolean function hasSelectedCase(required struct file, required struct suite) {
		return suite.specs.some((spec) => isSelected(file, lineOf(spec.body)))
			|| suite.suites.some((child) => hasSelectedCase(file, child));
	}

	// RocketUnit: Wheels 2, and still there in later versions

	private function runRocketUnit(required struct file) {
		if (!unitRun.started) {
			prepareRocketUnit();
		}
		var instance = createObject("component", file.component);
		var tests = (getMetadata(instance).functions ?: [])
			.filter((method) => left(method.name, 4) == "test" && structKeyExists(instance, method.name))
			.map((method) => ({suites: [], name: method.name, line: lineOf(instance[method.name])}))
			.filter((test) => isSelected(file, test.line) && hasWantedTitle(file, test))
			.sort((a, b) => compareNoCase(a.name, b.name));
		if (!tests.len()) {
			return;
		}
		// In RocketUnit these two surround the whole run, not each file.
		if (!unitRun.started) {
			unitRun.append({started: true, last: instance});
			callIfDefined(instance, "beforeAll");
		}
		unitRun.last = instance;
		callIfDefined(instance, "packageSetup");
		for (var test in tests) {
			runRocketUnitCase(instance, test);
		}
		callIfDefined(instance, "packageTeardown");
	}

	private function prepareRocketUnit() {
		if (unitRun.keyExists("prepared")) {
			return;
		}
		unitRun.prepared = true;
		request.wheels.params = request.wheels.params ?: {};
		var runner = createObject("component", "wheels.Test");
		runner.set(functionName = "redirectTo", delay = true);
		// Includes tests/env.cfm, if there is one.
		runner.$initialiseTestEnvironment({full_root_test_path: expandPath("/tests"), relative_root_test_path: "/tests"}, {});
	}

	private function runRocketUnitCase(required instance, required struct test) {
		job.liftTimeout();
		reportStart(test);
		var started = getTickCount();
		try {
			try {
				callIfDefined(instance, "setup");
				invoke(instance, test.name);
			} finally {
				callIfDefined(instance, "teardown");
			}
			report(test, "passed", getTickCount() - started);
		} catch (any error) {
			if (error.errorCode != "__FAIL__") {
				return report(test, "errored", getTickCount() - started, error);
			}
			// fail() writes its message for a web page.
			var message = replaceList(replace(error.message, "<br>", chr(10), "all"), "&lt;,&gt;,&quot;,&amp;", '<,>,",&');
			report(test, "failed", getTickCount() - started, {type: error.type, message: message, tagContext: error.tagContext});
		}
	}

	private function callIfDefined(required instance, required string name) {
		if (structKeyExists(instance, name)) {
			invoke(instance, name);
		}
	}

}
