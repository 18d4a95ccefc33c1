/**
 * Connects the CFML engine to Wheels. The app's own settings belong in config/app.cfm.
 */
component output="false" {

	this.wheels = {rootPath: GetDirectoryFromPath(GetCurrentTemplatePath())};
	this.projectDir = ReReplace(this.wheels.rootPath, "[^\\/]+[\\/]$", "");
	this.appDir = this.projectDir & "app/";
	this.name = Hash(this.projectDir);

	for (folder in ["app", "config", "plugins", "tests", "vendor"]) {
		this.mappings["/" & folder] = this.projectDir & folder;
	}
	this.mappings["/wheels"] = this.projectDir & "vendor/wheels";

	// By default the engine rewrites some tags in what a visitor sends. Views escape what they show instead.
	this.scriptProtect = "none";

	// The flash and the CSRF token live in the session.
	this.sessionManagement = true;
	this.sessionCookie = {httpOnly: true, sameSite: "lax", secure: cgi.https == "on"};
	this.env = readDotEnv(this.projectDir & ".env");

	include "../config/app.cfm";

	function onApplicationStart() {
		application.env = Duplicate(this.env);
		application.wheelsdi = new wheels.Injector("wheels.Bindings");
		application.wo = application.wheelsdi.getInstance("global");
		application.wheelsdi.getInstance("wheels.events.onapplicationstart").$init(this);
	}

	function onSessionStart() {
		runEvent("$runOnSessionStart");
	}

	function onSessionEnd(sessionScope, applicationScope) {
		runEvent("$runOnSessionEnd", arguments, arguments.applicationScope);
	}

	function onRequestStart(targetPage) {
		application.wo.$abortInvalidRequest();
		application.wo.$initializeRequestScope();
		if (isReloadRequest()) {
			var home = application.wheels.webPath;
			ApplicationStop();
			Location(url = home, addToken = false);
		}
		runEvent("$runOnRequestStart", arguments);
		return true;
	}

	function onRequest(targetPage) {
		include arguments.targetPage;
	}

	function onRequestEnd(targetPage) {
		runEvent("$runOnRequestEnd", arguments);
	}

	function onMissingTemplate(targetPage) {
		runEvent("$runOnMissingTemplate", arguments);
		return true;
	}

	function onError(exception, eventName) {
		// Wheels cannot draw its error page before it has started.
		if (!StructKeyExists(application, "wheels") || !StructKeyExists(application.wheels, "eventPath")) {
			WriteLog(type = "error", text = "The app did not start: " & arguments.exception.message);
			cfheader(statusCode = 500);
			WriteOutput("The app did not start. The server's log has the cause.");
			return;
		}
		application.wo.$initializeRequestScope();
		WriteOutput(runEvent("$runOnError", arguments));
	}

	private function runEvent(required string method, struct values = {}, struct scope = application) {
		var executeArgs = {componentReference: "wheels.events.EventMethods"};
		StructAppend(executeArgs, arguments.values);
		return arguments.scope.wo.$simpleLock(
			name = "reloadLock" & this.name,
			type = "readOnly",
			timeout = 180,
			execute = arguments.method,
			executeArgs = executeArgs
		);
	}

	// ?reload=true&password=... restarts the app. Without a reloadPassword it never does.
	private boolean function isReloadRequest() {
		var expected = application.wheels.reloadPassword;
		return StructKeyExists(url, "reload")
			&& Len(expected)
			&& Compare(Hash(url.password ?: "", "SHA-256"), Hash(expected, "SHA-256")) == 0;
	}

	private struct function readDotEnv(required string path) {
		var values = {};
		var lines = FileExists(arguments.path) ? ListToArray(FileRead(arguments.path, "utf-8"), Chr(10) & Chr(13)) : [];
		for (var line in lines) {
			if (ReFind("^\s*\w+\s*=", line)) {
				var value = Trim(RemoveChars(line, 1, Find("=", line)));
				values[Trim(ListFirst(line, "="))] = ReReplace(value, "^([""'])(.*)\1$", "\2");
			}
		}
		return values;
	}

}
