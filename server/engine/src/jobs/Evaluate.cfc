/** Runs each piece of script that the client sends inside one controller, so that later pieces see its variables. */
component {

	/** Lucee would take a tag in this file, even inside a string, for its own. */
	variables.OPENING = chr(60);

	boolean function perform(required job, required struct input) {
		variables.job = arguments.job;
		variables.commits = input.commits;
		variables.hasWritten = false;
		variables.host = newHost();
		host.$runScript = runScript;
		// All the pieces are one request to Wheels, which would answer a repeated finder from memory.
		application.wheels.cacheQueriesDuringRequest = false;
		job.agent("Queries").take();
		job.emit({"kind": "ready", "secrets": job.keptSecrets()});
		for (var script = job.awaitReply(); !isNull(script); script = job.awaitReply()) {
			job.liftTimeout();
			evaluateScript(script);
		}
		return true;
	}

	/** A controller has the models, the global functions and the view helpers. */
	private function newHost() {
		try {
			return job.wheels().controller(name = "Controller", params = {controller: "Controller", action: "eval"});
		} catch (any brokenController) {
			return job.wheels();
		}
	}

	/** Runs as a function of the host. */
	function runScript() {
		include request.wheelsLsp.script;
	}

	private function evaluateScript(required string script) {
		request.wheelsLsp.script = "/wheelslsp/copies/" & createUUID() & ".cfm";
		var file = expandPath(request.wheelsLsp.script);
		fileWrite(file, OPENING & "cfscript>" & script & chr(10) & OPENING & "/cfscript>", "utf-8");
		structDelete(request.wheelsLsp, "value");
		var outcome = {"kind": "evaluated", "isCut": false, "hasEnded": true};
		var page = getPageContext();
		var printed = page.pushBody();
		try {
			host.$runScript();
			var values = new wheelslsp.Values(job);
			outcome["value"] = values.describe(request.wheelsLsp.value ?: nullValue());
			outcome.append({"isCut": values.isCut, "hasEnded": false});
		} catch (any error) {
			outcome.append({"exception": job.describe(error), "hasEnded": false});
			outcome.exception.message = replace(outcome.exception.message, file, "the code", "all");
		} finally {
			// Also reached after `abort`, which often follows a dump.
			outcome["output"] = job.redact(left(printed.getString(), 1000000));
			page.popBody();
			fileDelete(file);
			report(outcome);
		}
	}

	private function report(required struct outcome) {
		outcome["queries"] = job.agent("Queries").take();
		variables.hasWritten = hasWritten || arraySome(outcome.queries, (query) => query["wrote"]);
		if (!commits && !hasWritten) {
			// Even a transaction that only reads holds locks, and a console can stay open for hours.
			job.agent("Rollback").undo();
		}
		job.emit(outcome);
	}

}
