/** Turns any value of CFML into data that JSON can hold, within a size that can be read. */
component {

	variables.MAX_DEPTH = 8;
	/** Of one array, query or struct. */
	variables.MAX_ITEMS = 100;
	variables.MAX_VALUES = 5000;
	variables.MAX_CHARACTERS = 200000;

	function init(required job) {
		variables.job = arguments.job;
		variables.values = 0;
		variables.characters = 0;
		/** Whether something was left out. */
		this.isCut = false;
		return this;
	}

	any function describe(any value, numeric depth = 0) {
		if (isNull(arguments.value)) {
			return;
		}
		variables.values++;
		if (isSimpleValue(value)) {
			return simple(value);
		}
		if (isBinary(value)) {
			return "(#arrayLen(value)# bytes)";
		}
		if (isCustomFunction(value) || isClosure(value)) {
			return "(a function)";
		}
		if (depth > MAX_DEPTH) {
			this.isCut = true;
			return "(nested too deep to show)";
		}
		if (isXmlNode(value) || isXmlDoc(value)) {
			return simple(toString(value));
		}
		if (isQuery(value)) {
			return items(value.recordCount, (position) => rowOf(value, position), depth);
		}
		if (isArray(value)) {
			return items(arrayLen(value), (position) => value[position] ?: nullValue(), depth);
		}
		if (job.isRecord(value)) {
			return entries(value.properties(), depth);
		}
		if (isInstanceOf(value, "lucee.runtime.Component") || isValid("component", value)) {
			return entries(publicData(value), depth);
		}
		return isStruct(value) ? entries(value, depth) : simple(value.toString());
	}

	private any function simple(required any value) {
		if (isInstanceOf(value, "java.util.Date")) {
			return dateTimeFormat(value, "iso8601");
		}
		if (!isInstanceOf(value, "java.lang.String")) {
			return value;
		}
		var text = job.shown(value);
		variables.characters += len(text);
		this.isCut = this.isCut || len(value) > job.MAX_TEXT_LENGTH;
		return text;
	}

	private struct function rowOf(required query rows, required numeric position) {
		var row = structNew("ordered");
		for (var column in queryColumnArray(rows)) {
			row[column] = queryGetCell(rows, column, position) ?: nullValue();
		}
		return row;
	}

	private struct function publicData(required any instance) {
		var data = structNew("ordered");
		data["(component)"] = getMetadata(instance).fullName;
		for (var key in structKeyArray(instance)) {
			if (!isCustomFunction(instance[key] ?: "")) {
				data[key] = instance[key] ?: nullValue();
			}
		}
		return data;
	}

	private boolean function hasRoom(required numeric shown) {
		var isFull = shown >= MAX_ITEMS || values >= MAX_VALUES || characters >= MAX_CHARACTERS;
		this.isCut = this.isCut || isFull;
		return !isFull;
	}

	private array function items(required numeric count, required function itemAt, required numeric depth) {
		var shown = [];
		for (var position = 1; position <= count && hasRoom(position - 1); position++) {
			arrayAppend(shown, describe(itemAt(position), depth + 1));
		}
		return shown;
	}

	private struct function entries(required any whole, required numeric depth) {
		var shown = structNew("ordered");
		for (var key in structKeyArray(whole)) {
			if (!hasRoom(structKeyArray(shown).len())) {
				break;
			}
			// Lucee puts the keys that code writes without quotes in upper case.
			var name = compare(key, uCase(key)) == 0 ? lCase(key) : key;
			shown[name] = describe(whole[key] ?: nullValue(), depth + 1);
		}
		return shown;
	}

}
