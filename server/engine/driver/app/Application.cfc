/**
 * The app's own Application.cfc, with the datasources that the job may use.
 *
 * For a job, the events are held back and onRequest runs them in order, so that each failure can be caught.
 * For a page that a spec or the client asks for, they pass straight through.
 */
component extends="wheelslspapp.Application" {

	request.wheelsLsp.boot = new wheelslsp.Boot(request.wheelsLsp.job, this);

	/** A page finds the app stopped after `?reload=true`. */
	function onApplicationStart() {
		if (request.wheelsLsp.isPage) {
			request.wheelsLsp.boot.start();
		}
	}

	function onSessionStart() {
		if (request.wheelsLsp.isPage && !(request.wheelsLsp.job.tell("onSessionStart") ?: false)) {
			$runAppEvent("onSessionStart");
		}
	}

	function onRequestStart() {
		if (request.wheelsLsp.isPage) {
			request.wheelsLsp.job.tell("onPageStart");
			$runAppEvent("onRequestStart");
		}
		return true;
	}

	function onRequest() {
		if (!request.wheelsLsp.isPage) {
			var job = request.wheelsLsp.job;
			request.wheelsLsp.boot.start();
			job.liftTimeout();
			job.perform();
		} else if (structKeyExists(super, "onRequest")) {
			$runAppEvent("onRequest");
		} else {
			include request.wheelsLsp.frontController;
		}
		return true;
	}

	function onRequestEnd() {
		if (request.wheelsLsp.isPage) {
			$runAppEvent("onRequestEnd");
		}
	}

	function onAbort() {}

	function onSessionEnd() {}

	function onApplicationEnd() {}

	function onError(exception, eventName) {
		if (request.wheelsLsp.isPage ?: false) {
			super.onError(exception, eventName);
		} else {
			server.wheelsLsp.job.fail(exception);
		}
	}

	function $runAppEvent(required string name) {
		if (!structKeyExists(super, name)) {
			return;
		}
		switch (name) {
			case "onApplicationStart": return super.onApplicationStart();
			case "onSessionStart": return super.onSessionStart();
			case "onRequestStart": return super.onRequestStart(cgi.script_name);
			case "onRequest": return super.onRequest(request.wheelsLsp.frontController);
			case "onRequestEnd": return super.onRequestEnd(cgi.script_name);
		}
	}

}
