/**
 * One job in flight, and its line back to the client.
 *
 * Messages go through a file, not the response: the app's code must stay free to set headers, reset the output
 * and report from threads.
 */
component {

	this.MAX_TEXT_LENGTH = 8000;

	function init(required string path) {
		variables.path = arguments.path;
		this.order = deserializeJSON(fileRead(path & ".order", "utf-8"));
		fileDelete(path & ".order");
		variables.secrets = this.order.secrets;
		return this;
	}

	function start() {
		variables.cleaner = new wheelslsp.Cleaner();
		agent("Isolation").begin(this.order.environment, this.order.properties, this.order.hosts, this.order.sendsMail);
		agent("Isolation").watch(this.order.app.root ?: "", this.order.options);
		componentCacheClear();
		ctCacheClear();
		if (isNull(this.order.app)) {
			agent("Connections").allowAll(false);
			perform();
			return;
		}
		var options = this.order.app;
		agent("H2").prefer(options.h2Version);
		// Already for config/app.cfm, which runs before Boot.cfc can have a say.
		if (options.isProduction && !options.allowProduction) {
			agent("Connections").forbid();
		} else if (options.database == "test") {
			agent("Connections").allowTests();
		} else {
			agent("Connections").allowAll(options.forMigrations);
		}
		enterApp(isPage = false);
	}

	/** Leaves nothing for the next job to find. Returns false if only a new JVM can promise that. */
	boolean function finish() {
		try {
			var isClean = cleaner.clean(this, clientIsAlive() ? this.order.threadGraceMillis : 0);
		} catch (any error) {
			systemOutput(error, true);
			var isClean = false;
		}
		for (var mail in takeMail()) {
			send("mail", mail);
		}
		if (this.order.options.recordsLines) {
			send("lines", agent("Coverage").linesRun());
		}
		for (var warning in agent("Isolation").warnings()) {
			send("warning", shown(warning));
		}
		return isClean;
	}

	/** The mail that the app has written since the last call. */
	array function takeMail() {
		var messages = [];
		for (var mail in agent("Mail").take()) {
			messages.append({}.append(mail).append({"subject": shown(mail["subject"]), "body": shown(mail["body"])}));
		}
		return messages;
	}

	/** An object with the global functions of the started app's Wheels. */
	function wheels() {
		return application.wo ?: createObject("component", "wheels.Controller");
	}

	/** Whether it is an object of a model, and not the model's class. */
	boolean function isRecord(required any value) {
		return isObject(value) && isStruct(value) && structKeyExists(value, "$classData") && value.isInstance();
	}

	/** One of the classes in `agent/`. */
	function agent(required string name) {
		return createObject("java", "wheelslsp.agent." & name);
	}

	/** Runs the job's own component. For a job in an app, the app's Application.cfc calls this once it is up. */
	function perform() {
		variables.worker = createObject("component", this.order.component);
		send("result", worker.perform(this, this.order.input));
	}

	/** Tells the job's component, if it cares, what happens in a page that the app serves. */
	any function tell(required string method, array values = []) {
		if (structKeyExists(variables.worker ?: {}, method)) {
			return invoke(worker, method, values);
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
		agent("Threads").enterPage();
		try {
			enterApp(isPage = true);
		} catch (any error) {
			tell("onPageError", [error]);
			var page = getPageContext();
			page.getConfig().getApplicationListener().onError(page, error.getPageException());
		} finally {
			try {
				tell("onPageEnd");
			} finally {
				agent("Threads").leavePage();
			}
		}
	}

	/** Hands the request to app/Application.cfc, dressed as one for the app's front controller. */
	private function enterApp(required boolean isPage) {
		request.wheelsLsp = {job: this, isPage: arguments.isPage, frontController: "/" & this.order.app.frontController};
		var page = getPageContext();
		cgi.script_name = request.wheelsLsp.frontController;
		// A Lucee internal, without which the app's expandPath("../app") would start from the driver's folder.
		page.setBase(page.getPageSource("/index.cfm"));
		page.getConfig().getApplicationListener().onRequest(page, page.getPageSource("/wheelslsp/app/entry.cfm"), nullValue());
	}

	/** The app may set a timeout of its own at any moment, so long jobs call this before each part. */
	function liftTimeout() {
		setting requestTimeout=86400;
	}

	boolean function clientIsAlive() {
		return agent("Watchdog").hasClient();
	}

	boolean function isCancelled() {
		return fileExists(path & ".cancel") || !clientIsAlive();
	}

	/** What the client sends next with `Line::reply`, or null once the job is cancelled. */
	any function awaitReply() {
		var started = getTickCount();
		while (!fileExists(path & ".reply")) {
			if (isCancelled()) {
				return;
			}
			// A program answers at once, and a person may take an hour.
			sleep(min(25, 1 + (getTickCount() - started) / 100));
		}
		var reply = deserializeJSON(fileRead(path & ".reply", "utf-8"))[1];
		fileDelete(path & ".reply");
		return reply;
	}

	/** For the client's `Line::take_note`. */
	function leaveNote(required string name, required any value) {
		fileWrite("#path#.#name#.note", wellFormed(serializeJSON(value)), "utf-8");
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
		var origin = (this.order.app.forMigrations ?: false) ? originOf(error) : {tagContext: error.tagContext ?: []};
		var frames = [];
		for (var frame in origin.tagContext ?: []) {
			frames.append({"path": frame.template, "line": int(frame.line)});
		}
		// A syntax error goes on to quote its line, which may be the one that holds a password.
		var message = toString(error.message ?: "").replaceFirst("(?s)(, at \[\d+:\d+\] in \[|; Failed at \[).*", "");
		// TestBox puts a Java stack trace here when it wraps an error.
		var detail = find(chr(9) & "at lucee.", error.detail ?: "") ? "" : error.detail ?: "";
		if (len(trim(origin.sql ?: ""))) {
			detail = (find(detail, message) ? "" : detail & chr(10)) & "The SQL was: " & trim(origin.sql);
		}
		return {
			"type": toString(error.type ?: ""),
			"message": shown(message),
			"detail": shown(detail),
			"frames": frames
		};
	}

	/** What a migration caught, if `error` only repeats it. */
	private any function originOf(required any error) {
		if (!isInstanceOf(error, "lucee.runtime.exp.CatchBlock")) {
			return error;
		}
		return agent("Caught").originOf(error.getPageException()).getCatchBlock(getPageContext().getConfig());
	}

	function keepSecret(required any value) {
		if (isSimpleValue(value) && len(value) && !secrets.find(toString(value))) {
			secrets.append(toString(value));
		}
	}

	array function keptSecrets() {
		return secrets;
	}

	/** The app's text, without secrets and at a length that can be read. */
	string function shown(required string text) {
		// With a margin, so that a secret across the cut is still found.
		var clean = redact(left(text, 2 * this.MAX_TEXT_LENGTH));
		if (len(text) <= this.MAX_TEXT_LENGTH) {
			return clean;
		}
		return left(clean, this.MAX_TEXT_LENGTH) & "… (cut from #len(text)# characters)";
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
