/** Keeps the app up while the client asks it for one page, and notes what that page throws. */
component {

	struct function perform(required job, required struct input) {
		variables.job = arguments.job;
		variables.needsToken = input.needsToken;
		variables.outcome = {};
		// The debug bar is many times the size of a page.
		application.wheels.showDebugInformation = false;
		job.emit({});
		while (!job.isCancelled()) {
			sleep(2);
		}
		outcome["secrets"] = job.keptSecrets();
		return outcome;
	}

	/** Called inside the page's request, so the token belongs to its session. */
	function onPageStart() {
		if (needsToken) {
			url.authenticityToken = createObject("component", application.keyExists("wo") ? "wheels.controller.csrf" : "wheels.Controller").$generateAuthenticityToken();
		}
	}

	function onPageError(required any error) {
		outcome["exception"] = outcome.exception ?: job.describe(error);
	}

}
