/**
 * One job in flight, and its line back to the client.
 *
 * Messages go through a file, not the response: the app's code must stay free to set headers, reset the output
 * and report from threads.
 */
component {

	function init(required string path) {
		variables.path = arguments.path;
		this.order = deserializeJSON(fileRead(path & ".order", "utf-8"));
		fileDelete(path & ".order");
		variables.secrets = this.order.secrets;
		variables.clientProcess = createObject("java", "java.lang.ProcessHandle").of(this.order.clientPid);
		return this;
	}

	function start() {
		componentCacheClear();
		if (isNull(this.order.app)) {
			perform();
		} else {
			enterApp(isPage = false);
		}
	}

	/** Runs the job's own component. For a job in an app, the app's Application.cfc calls this once it is up. */
	function perform() {
		variables.worker = createObject("component", this.order.component);
		send("result", worker.perform(this, this.order.input));
	}

	/** Tells the job's component, if it cares, what happens in a page that the app serves. */
	function tell(required string method, array values = []) {
		if (structKeyExists(variables.worker ?: {}, method)) {
			invoke(worker, method, values);
		}
	}

	/** Runs `work` in one transaction, which the app's models join. */
	function atomically(required function work) {
		application.wheels.transactionMode = "none";
		request.$wheelsTransactionWrapper = true;
		var isComplete = false;
		transaction {
			try {
				work();
				isComplete = true;
			} finally {
				// Not a catch, which an `abort` would pass by.
				if (!isComplete) {
					transaction action="rollback";
				}
			}
		}
		structDelete(request, "$wheelsTransactionWrapper");
	}

	/** A server calls the app's onError from outside the request's other events, so that is done here. */
	function servePage() {
		try {
			enterApp(isPage = true);
		} catch (any error) {
			tell("onPageError", [error]);
			var page = getPageContext();
			page.getConfig().getApplicationListener().onError(page, error.getPageException());
		}
	}

	/** Hands the request to app/Application.cfc, dressed as one for the app's front controller. */
	private function enterApp(required boolean isPage) {
		request.wheelsLsp = {job: this, isPage: arguments.isPage};
		var page = getPageContext();
		cgi.script_name = "/" & this.order.app.frontController;
		// A Lucee internal, without which the app's expandPath("../app") would start from the driver's folder.
		page.setBase(page.getPageSource("/index.cfm"));
		page.getConfig().getApplicationListener().onRequest(page, page.getPageSource("/wheelslsp/app/entry.cfm"), nullValue());
	}

	/** Leaves nothing behind, so that the next job sees new routes, settings, columns and database files. */
	function cleanUp() {
		if (isNull(this.order.app)) {
			return;
		}
		for (var step in [() => sessionInvalidate(), () => applicationStop(), () => closeConnections()]) {
			try {
				step();
			} catch (any ignored) {
				// The app failed before there was anything to end.
			}
		}
	}

	private function closeConnections() {
		var page = getPageContext();
		page.getDataSourceManager().release();
		for (var pool in page.getConfig().getDatasourceConnectionPools().toArray()) {
			pool.clear();
		}
	}

	/** The app may set a timeout of its own at any moment, so long jobs call this before each part. */
	function liftTimeout() {
		setting requestTimeout=86400;
	}

	boolean function clientIsAlive() {
		return clientProcess.isPresent() && clientProcess.get().isAlive();
	}

	boolean function isCancelled() {
		return fileExists(path & ".cancel") || !clientIsAlive();
	}

	function emit(required struct event) {
		send("event", event);
	}

	function send(required string kind, required any value) {
		lock name="wheelsLspMessages" timeout=60 {
			fileAppend(path & ".messages", wellFormed(serializeJSON({"#kind#": value})) & chr(10), "utf-8");
		}
	}

	/** Replaces half of a surrogate pair, as `left()` leaves of an emoji, which the client could not read. */
	private string function wellFormed(required string json) {
		// Afterwards, each backslash starts an escape.
		var escaped = replace(json, "\\", "\u005c", "all");
		return escaped.replaceAll("(?i)\\ud[89ab]..(?!\\ud[c-f])|(?<!\\ud[89ab]..)\\ud[c-f]..", "\\ufffd");
	}

	/** Ends the job with one of the client's known errors. `reason` is a variant of `Refusal` in error.rs. */
	function refuse(required string reason, struct facts = {}) {
		throw(type = "WheelsLsp.Refusal", message = serializeJSON({"reason": reason}.append(facts)));
	}

	function fail(required any error) {
		if (error.type == "WheelsLsp.Refusal") {
			send("refusal", deserializeJSON(error.message));
		} else {
			send("exception", describe(error));
		}
	}

	/** An exception as the client's `Exception`. */
	struct function describe(required any error) {
		var frames = [];
		for (var frame in error.tagContext ?: []) {
			frames.append({"path": frame.template, "line": int(frame.line)});
		}
		// A syntax error goes on to quote its line, which may be the one that holds a password.
		var message = toString(error.message ?: "").replaceFirst("(?s)(, at \[\d+:\d+\] in \[|; Failed at \[).*", "");
		// TestBox puts a Java stack trace here when it wraps an error.
		var detail = find(chr(9) & "at lucee.", error.detail ?: "") ? "" : error.detail ?: "";
		return {
			"type": toString(error.type ?: ""),
			"message": redact(message),
			"detail": redact(detail),
			"frames": frames
		};
	}

	function keepSecret(required any value) {
		if (isSimpleValue(value) && len(value)) {
			secrets.append(toString(value));
		}
	}

	array function keptSecrets() {
		return secrets;
	}

	string function redact(required string text) {
		var patterns = createObject("java", "java.util.regex.Pattern");
		var clean = toString(text);
		for (var secret in duplicate(secrets).sort((a, b) => len(b) - len(a))) {
			// A short password is also part of ordinary words.
			var pattern = len(secret) < 8 ? "(?<!\w)#patterns.quote(secret)#(?!\w)" : patterns.quote(secret);
			clean = clean.replaceAll(pattern, "***");
		}
		return clean.replaceAll("(?i)([?&;](?:password|pwd)=)[^&;\s]+", "$1***").replaceAll("(://[^/:@\s]+:)[^@\s]+@", "$1***@");
	}

}
