/** Keeps the app up while the client asks it for pages, and tells the story of each. */
component {

	struct function perform(required job, required struct input) {
		variables.job = arguments.job;
		variables.input = arguments.input;
		variables.savedScope = input.session ?: {};
		variables.awaitsSession = !isNull(input.session);
		// The debug bar is many times the size of a page.
		application.wheels.showDebugInformation = false;
		var samples = input.sampledModels.map((name) => sampleOf(name));
		beginStory();
		job.emit({"kind": "ready", "samples": samples, "secrets": job.keptSecrets()});
		while (!isNull(job.awaitReply())) {
			while (job.agent("Threads").servesPage() && !job.isCancelled()) {
				sleep(1);
			}
			var ended = endStory();
			if (input.looksOnly) {
				job.agent("Rollback").undo();
				variables.awaitsSession = !isNull(input.session);
			}
			beginStory();
			// Last, since the client asks for the next page as soon as it has this.
			job.emit(ended);
		}
		return savedScope;
	}

	private function beginStory() {
		variables.story = {"kind": "story", "flash": {}, "haltedBy": ""};
		variables.firstPage = "";
		job.agent("Queries").take();
	}

	private struct function endStory() {
		return story.append({"queries": job.agent("Queries").take(), "refusal": job.agent("Irreversible").takeRefusal()});
	}

	/** One row of the model, with its key. A model without a table has none. */
	private struct function sampleOf(required string name) {
		var sample = {"model": name, "values": {}};
		try {
			var model = job.wheels().model(name);
			for (var row in model.findAll(maxRows = 1)) {
				sample.values = row.filter((column, value) => isSimpleValue(value ?: {})).map((column, value) => toString(value));
				sample.values["key"] = listToArray(model.primaryKeys()).map((key) => row[key]).toList();
			}
		} catch (any ignored) {
			// The pages that use it will say what is wrong.
		}
		return sample;
	}

	/** Returns true for a session that began in an earlier command, so that the app does not start it again. */
	boolean function onSessionStart() {
		if (!awaitsSession) {
			return false;
		}
		variables.awaitsSession = false;
		new wheelslsp.SavedSession(job).restore(input.session);
		return true;
	}

	/** Called inside the page's request, so the token belongs to its session. */
	function onPageStart() {
		// The page may ask the app for another.
		if (len(firstPage)) {
			return;
		}
		variables.firstPage = request.wheelsLsp.page = createUUID();
		story.flash = waitingFlash();
		job.agent("Dispatch").follow(getPageContext());
		if (!["GET", "HEAD"].findNoCase(cgi.request_method)) {
			var csrf = createObject("component", application.keyExists("wo") ? "wheels.controller.csrf" : "wheels.Controller");
			// Wheels 1 has no tokens.
			if (structKeyExists(csrf, "$generateAuthenticityToken")) {
				url.authenticityToken = csrf.$generateAuthenticityToken();
			}
		}
	}

	private struct function waitingFlash() {
		var flash = isJSON(cookie.flash ?: "") ? deserializeJSON(cookie.flash) : hasSession() ? session.flash ?: {} : {};
		return isStruct(flash) ? duplicate(flash) : {};
	}

	private boolean function hasSession() {
		return getPageContext().getApplicationContext().isSetSessionManagement();
	}

	function onPageError(required any error) {
		story["exception"] = story.exception ?: job.describe(error);
	}

	function onPageEnd() {
		if ((request.wheelsLsp.page ?: "none") != firstPage) {
			return;
		}
		var dispatch = job.agent("Dispatch");
		story.haltedBy = dispatch.haltedBy();
		story.flash = new wheelslsp.Values(job).describe(story.flash.append(dispatch.flash()));
		if (input.savesSession && hasSession()) {
			variables.savedScope = new wheelslsp.SavedSession(job).save();
		}
	}

}
