/**
 * Connects the CFML engine to Wheels. The app's own settings belong in config/app.cfm.
 */
component output="false" {

	this.wheels = {rootPath: GetDirectoryFromPath(GetCurrentTemplatePath())};
	this.projectDir = ReReplace(this.wheels.rootPath, "[^\\/]+[\\/]$", "");
	this.appDir = this.projectDir & "app/";
	this.vendorDir = this.projectDir & "vendor/";
	this.wheelsDir = this.vendorDir & "wheels/";
	this.name = Hash(this.projectDir);
	this.bufferOutput = true;

	for (folder in ["app", "config", "plugins", "tests", "vendor"]) {
		this.mappings["/" & folder] = this.projectDir & folder;
	}
	this.mappings["/wheels"] = this.projectDir & "vendor/wheels";

	javaFolders = findJavaFolders();
	if (ArrayLen(javaFolders)) {
		this.javaSettings = {loadPaths: javaFolders};
	}

	// .env.production, say, wins over .env.
	this.env = readDotEnv(".env");
	currentEnv = this.env.WHEELS_ENV ?: processVariable("WHEELS_ENV");
	if (Len(currentEnv)) {
		StructAppend(this.env, readDotEnv(".env." & currentEnv));
	}
	this.env = StructMap(this.env, function(name, value) {
		return IsNull(arguments.value) ? "" : expandVariables(arguments.value, [arguments.name]);
	});

{% if keeps_script_protection is undefined %}
	// By default the engine rewrites some tags in what a visitor sends. Views escape what they show instead.
	this.scriptProtect = "none";

{% endif %}
	// The flash and the CSRF token live in the session.
	this.sessionManagement = true;
	this.sessionCookie = {httpOnly: true, sameSite: "lax", secure: currentEnv == "production" || isHttps()};

	include "../config/app.cfm";

	// Since 4.0.6, Wheels' test runner has an application of its own, which this file names.
	testContext = "vendor/wheels/events/testcontext.cfm";
	if (FileExists(this.projectDir & testContext)) {
		include "../" & testContext;
	}

	function onApplicationStart() {
		application.env = Duplicate(this.env);
		readReloadHeader();
		// Wheels checks the password of ?reload=ENVIRONMENT before it has read the settings.
		if (StructKeyExists(server, reloadKey())) {
			this.wheels.reloadPassword = server[reloadKey()];
			StructDelete(server, reloadKey());
		}
		application.wheelsdi = new wheels.Injector("wheels.Bindings");
		application.wo = application.wheelsdi.getInstance("global");
		application.wheelsdi.getInstance("wheels.events.onapplicationstart").$init(this);
	}

	// Here and in onSessionEnd, `application` may already be gone.
	function onApplicationEnd(applicationScope) {
		try {
			if (StructKeyExists(arguments.applicationScope, "$wheelsBrowserLauncher")) {
				arguments.applicationScope.$wheelsBrowserLauncher.release();
			}
		} finally {
			includeEvent("onapplicationend.cfm", arguments.applicationScope);
		}
	}

	function onSessionStart() {
		ensureStarted();
		runEvent("$runOnSessionStart");
	}

	function onSessionEnd(sessionScope, applicationScope) {
		if (hasStarted(arguments.applicationScope)) {
			runEvent("$runOnSessionEnd", arguments, arguments.applicationScope);
		}
	}

	function onRequestStart(targetPage) {
		ensureStarted();
		application.wo.$abortInvalidRequest();
		application.wo.$initializeRequestScope();
		// The layout of Wheels' own template reads this.
		application.contentOnly = ListFindNoCase("json,junit,txt", urlText("format")) > 0;
		if (StructKeyExists(application.wo, "$applyIPDebugAccess")) {
			application.wo.$applyIPDebugAccess();
		}
		readReloadHeader();
		if (asksForReload() && mayReload()) {
			reload();
			return false;
		}
		runEvent("$runOnRequestStart", arguments);
		return true;
	}

	function onRequest(targetPage) {
		lock name="reloadLock#this.name#" type="readOnly" timeout=180 {
			include arguments.targetPage;
		}
	}

	function onRequestEnd(targetPage) {
		runEvent("$runOnRequestEnd", arguments);
		var wantsDebugBar = (request.wheels.showDebugInformation ?: false) && !StructKeyExists(url, "format");
		if (wantsDebugBar && application.wo.$get("showDebugInformation")) {
			application.wo.$includeAndOutput(template = "/wheels/events/onrequestend/debug.cfm");
		}
	}

	function onAbort(targetPage) {
		if (hasStarted(application)) {
			application.wo.$restoreTestRunnerApplicationScope();
			includeEvent("onabort.cfm", application);
		}
	}

	function onMissingTemplate(targetPage) {
		runEvent("$runOnMissingTemplate", arguments);
		return true;
	}

	function onError(exception, eventName = "") {
		if (isEngineNotice(arguments.exception, arguments.eventName)) {
			return;
		}
		// Wheels cannot draw its error page before it has started.
		if (!hasStarted(application)) {
			showPlainError("The app did not start", arguments.exception);
			return;
		}
		try {
			// The error may be that the request's time is up.
			cfsetting(requestTimeout = application.wheels.onErrorRequestTimeout ?: application.wo.$getRequestTimeout() + 30);
			application.wo.$initializeRequestScope();
			request.wheels.exception = arguments.exception;
			request.wheels.eventName = arguments.eventName;
			WriteOutput(runEvent("$runOnError", arguments));
		} catch (any errorPageFailure) {
			// In development, Wheels throws again to get the engine's own error page.
			if (application.wheels.showErrorInformation ?: false) {
				rethrow;
			}
			showPlainError("The request failed", arguments.exception);
		}
	}

	// Events

	private boolean function hasStarted(required scope) {
		return StructKeyExists(arguments.scope, "wo") && !IsNull(arguments.scope.wheels.eventPath);
	}

	// Another Application.cfc with the same name may have made the application scope.
	private function ensureStarted() {
		if (!hasStarted(application)) {
			lock name="reloadLock#this.name#" type="exclusive" timeout=180 {
				if (!hasStarted(application)) {
					onApplicationStart();
				}
			}
		}
	}

	private function runEvent(required string method, struct values = {}, scope = application) {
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

	// Runs a file of app/events, if the app has it.
	private function includeEvent(required string fileName, required scope) {
		if (!hasStarted(arguments.scope)) {
			return;
		}
		var template = arguments.scope.wheels.eventPath & "/" & arguments.fileName;
		if (FileExists(this.projectDir & template) || FileExists(ExpandPath(template))) {
			arguments.scope.wo.$include(template = template, applicationScope = arguments.scope);
		}
	}

	// Errors

	// Adobe ColdFusion 2025 reports a missing optional package to onError, and then goes on with the request.
	private boolean function isEngineNotice(required exception, required string eventName) {
		if (!FileExists(this.wheelsDir & "events/EngineStartupNotice.cfc")) {
			return false;
		}
		var notice = CreateObject("component", "wheels.events.EngineStartupNotice");
		var isNotice = notice.isBenign(arguments.exception, arguments.eventName);
		if (isNotice) {
			notice.record();
		}
		return isNotice;
	}

	private function showPlainError(required string heading, required exception) {
		var cause = arguments.exception.rootCause ?: arguments.exception;
		var text = Trim((cause.message ?: "") & " " & (cause.detail ?: ""));
		var frames = cause.tagContext ?: [];
		if (ArrayLen(frames)) {
			text &= " (#frames[1].template#:#frames[1].line#)";
		}
		WriteLog(file = "wheels", type = "error", text = arguments.heading & ": " & text);
		if (!GetPageContext().getResponse().isCommitted()) {
			cfheader(statusCode = 500);
		}
		var showsCause = application.wheels.showErrorInformation ?: application.$wheels.showErrorInformation ?: false;
		WriteOutput(arguments.heading & ". " & (showsCause ? EncodeForHtml(text) : "The server's wheels.log has the cause."));
	}

	// Reloading: ?reload=true&password=... restarts the app, and ?reload=testing&password=... does so in that environment.

	private string function urlText(required string name) {
		return StructKeyExists(url, arguments.name) && IsSimpleValue(url[arguments.name]) ? url[arguments.name] : "";
	}

	private string function reloadKey() {
		return "reloadPassword" & this.name;
	}

	// The official CLI sends the password in a header, which stays out of access logs.
	private function readReloadHeader() {
		if (StructKeyExists(url, "reload") && !StructKeyExists(url, "password")) {
			var headers = GetHttpRequestData(false).headers;
			if (StructKeyExists(headers, "X-Wheels-Reload-Password")) {
				url.password = headers["X-Wheels-Reload-Password"];
			}
		}
	}

	// The request after a switch still names the environment, and must not restart the app again.
	private boolean function asksForReload() {
		return StructKeyExists(url, "reload") && urlText("reload") != application.wheels.environment;
	}

	// Never without a reloadPassword, nor for five minutes from an address that has sent five wrong ones.
	private boolean function mayReload() {
		var expected = application.wheels.reloadPassword;
		if (!Len(expected) || !StructKeyExists(url, "password")) {
			request.wheels.reloadRefusedReason = Len(expected) ? "missingPasswordParam" : "emptyPassword";
			return false;
		}
		var address = StructKeyExists(application.wo, "$trustedClientIp") ? application.wo.$trustedClientIp() : cgi.remote_addr;
		var failures = reloadFailures(address);
		if (failures.count < 5 && Compare(Hash(urlText("password"), "SHA-256"), Hash(expected, "SHA-256")) == 0) {
			WriteLog(file = "wheels_security", type = "information", text = "Reload accepted from " & address);
			return true;
		}
		failures.count++;
		WriteLog(file = "wheels_security", type = "warning", text = "Reload refused from " & address);
		request.wheels.reloadRefusedReason = "refused";
		return false;
	}

	// Wheels counts in the same place while it starts.
	private struct function reloadFailures(required string address) {
		var byAddress = application.$reloadRateLimit;
		if (!StructKeyExists(byAddress, arguments.address) || DateDiff("n", byAddress[arguments.address].firstAttempt, Now()) >= 5) {
			byAddress[arguments.address] = {count: 0, firstAttempt: Now()};
		}
		return byAddress[arguments.address];
	}

	private function reload() {
		var settings = application.wheels;
		var namesEnvironment = Len(urlText("reload")) && !IsBoolean(url.reload);
		var switches = namesEnvironment && settings.allowEnvironmentSwitchViaUrl;
		if (switches) {
			server[reloadKey()] = settings.reloadPassword;
		}
		var target = currentUrlWithout(switches ? "lock" : "lock,password,reload");
		// With lock=false, requests that still run are not waited for.
		if (IsBoolean(urlText("lock")) && !url.lock) {
			ApplicationStop();
		} else {
			lock name="reloadLock#this.name#" type="exclusive" timeout=180 {
				ApplicationStop();
			}
		}
		Location(url = target, addToken = false);
	}

	private string function currentUrlWithout(required string names) {
		var start = application.wheels.URLRewriting == "On" ? application.wheels.webPath : cgi.script_name & "/";
		var kept = [];
		for (var pair in ListToArray(cgi.query_string, "&")) {
			if (!ListFindNoCase(arguments.names, UrlDecode(ListFirst(pair, "=")))) {
				ArrayAppend(kept, pair);
			}
		}
		return start & ReReplace(cgi.path_info, "^[\\/]+", "") & (ArrayLen(kept) ? "?" & ArrayToList(kept, "&") : "");
	}

	// Settings

	// Wheels brings jBCrypt since 4.1, and a plugin may bring jars or classes.
	private array function findJavaFolders() {
		var folders = DirectoryExists(this.wheelsDir & "resources/java") ? [this.wheelsDir & "resources/java"] : [];
		var plugins = this.projectDir & "plugins";
		var paths = DirectoryExists(plugins) ? DirectoryList(plugins, true, "path", "*.class|*.jar|*.java") : [];
		for (var path in paths) {
			if (!ArrayFind(folders, GetDirectoryFromPath(path))) {
				ArrayAppend(folders, GetDirectoryFromPath(path));
			}
		}
		return folders;
	}

	// Anyone can send the proxy's header, but that only makes their own cookie stricter.
	private boolean function isHttps() {
		return cgi.https == "on" || cgi.server_port_secure == "true" || ListFirst(cgi.http_x_forwarded_proto, ", ") == "https";
	}

	private string function processVariable(required string name, string otherwise = "") {
		return CreateObject("java", "java.lang.System").getenv(arguments.name) ?: arguments.otherwise;
	}

	// Lines of NAME=value, or a JSON object.
	private struct function readDotEnv(required string fileName) {
		var path = this.projectDir & arguments.fileName;
		var text = FileExists(path) ? Trim(Replace(FileRead(path, "utf-8"), Chr(65279), "")) : "";
		if (Left(text, 1) == "{" && IsJson(text)) {
			return DeserializeJson(text);
		}
		var values = {};
		for (var line in ListToArray(text, Chr(10) & Chr(13))) {
			if (ReFind("^\s*[^##=\s][^=]*=", line)) {
				var name = ReReplace(Trim(ListFirst(line, "=")), "^export\s+", "");
				var value = Trim(RemoveChars(line, 1, Find("=", line)));
				values[name] = typed(ReReplace(value, "^([""'])(.*)\1$", "\2"));
			}
		}
		return values;
	}

	// A number such as 007 or 1.10 stays text, since it would not read the same.
	private function typed(required string text) {
		if (ReFindNoCase("^(true|false)$", arguments.text)) {
			return CompareNoCase(arguments.text, "true") == 0;
		}
		return ReFind("^(0|-?[1-9]\d{0,8})$", arguments.text) ? Val(arguments.text) : arguments.text;
	}

	// Fills in ${NAME} from the files, or else from the process. `outer` names the variables that are being filled in.
	private function expandVariables(required value, required array outer) {
		var expanded = arguments.value;
		for (var placeholder in IsSimpleValue(expanded) ? ReMatch("\$\{[^}]+\}", expanded) : []) {
			var name = Mid(placeholder, 3, Len(placeholder) - 3);
			var filling = processVariable(name, placeholder);
			if (StructKeyExists(this.env, name) && IsSimpleValue(this.env[name]) && !ArrayFindNoCase(arguments.outer, name)) {
				var path = Duplicate(arguments.outer);
				ArrayAppend(path, name);
				filling = expandVariables(this.env[name], path);
			}
			expanded = Replace(expanded, placeholder, filling, "all");
		}
		return expanded;
	}

}
