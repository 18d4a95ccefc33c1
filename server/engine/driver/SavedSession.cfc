/** Carries the `session` scope from one start of the app to another, through the client. */
component {

	/** The engine makes these for each session. */
	variables.OWN_KEYS = ["cfid", "cftoken", "sessionid", "urltoken", "timecreated", "lastvisit", "hitcount"];
	variables.MAX_DEPTH = 32;

	function init(required job) {
		variables.job = arguments.job;
		return this;
	}

	struct function save() {
		var values = {};
		for (var key in structKeyArray(session).filter((key) => !OWN_KEYS.findNoCase(key) && !isNull(session[key]))) {
			try {
				values[key] = toBase64(objectSave([packed(session[key], 0)]));
			} catch (any error) {
				job.send("warning", job.shown("`session.#key#` cannot be kept for the next command: #error.message#"));
			}
		}
		return {"values": values, "tokens": {}.append(forgeryTokens())};
	}

	function restore(required struct saved) {
		for (var key in saved.values ?: {}) {
			try {
				session[key] = unpacked(objectLoad(toBinary(saved.values[key]))[1]);
			} catch (any error) {
				job.send("warning", job.shown("`session.#key#` could not be brought back: #error.message#"));
			}
		}
		structAppend(forgeryTokens(), saved.tokens ?: {});
	}

	/** Lucee keeps them beside the scope's keys. A session of the servlet container has none. */
	private any function forgeryTokens() {
		try {
			return getPageContext().sessionScope().getTokens();
		} catch (any none) {
			return {};
		}
	}

	/** A model's object holds its whole class. Its properties are enough, and they outlast an edit of the model. */
	private any function packed(required any value, required numeric depth) {
		if (depth > MAX_DEPTH) {
			throw(message = "It holds itself, or is nested over #MAX_DEPTH# deep.");
		}
		if (job.isRecord(value)) {
			return {"$model": value.$classData().modelName, "isNew": value.isNew(), "properties": packed(value.properties(), depth + 1)};
		}
		return mapped(value, (inner) => packed(inner, depth + 1));
	}

	private any function unpacked(required any value) {
		if (isStruct(value) && !isObject(value) && value.keyExists("$model")) {
			// The session starts before the request does, and a model needs that.
			job.wheels().$initializeRequestScope();
			var model = job.wheels().model(value["$model"]);
			var record = model.$createInstance(properties = {}, persisted = !value.isNew, callbacks = false);
			structAppend(record, unpacked(value.properties));
			record.clearChangeInformation();
			return record;
		}
		return mapped(value, unpacked);
	}

	private any function mapped(required any value, required function change) {
		if (isObject(value) || isBinary(value)) {
			return value;
		}
		if (isArray(value)) {
			return arrayMap(value, (item) => isNull(arguments.item) ? nullValue() : change(item));
		}
		return isStruct(value) ? structMap(value, (key, item) => isNull(arguments.item) ? nullValue() : change(item)) : value;
	}

}
