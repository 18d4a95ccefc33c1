/**
 * Saves made-up records for each model, parents first, in one transaction.
 *
 * Wheels' own generator knows nothing of parents or enums, and keeps some models' rows when another fails.
 */
component {

	struct function perform(required job, required struct input) {
		variables.wheelsGlobal = application.wo ?: createObject("component", "wheels.Controller");
		variables.declaredKinds = input.kinds;
		var waiting = input.models.filter((name) => hasTable(name));
		var records = [];
		job.atomically(() => {
			while (waiting.len()) {
				var next = max(1, waiting.find((name) => !parentsOf(name).some((key, parent) => parent != name && waiting.findNoCase(parent))));
				fill(waiting[next], input.count);
				records.append({"model": waiting[next], "created": int(input.count), "skipped": 0});
				waiting.deleteAt(next);
			}
		});
		return {"files": [], "records": records};
	}

	/** A base class or a form object has none. */
	private boolean function hasTable(required string name) {
		try {
			return !structIsEmpty(wheelsGlobal.model(name).$classData().properties);
		} catch (Wheels.TableNotFound missing) {
			return false;
		}
	}

	/** The model that each foreign key leads to. */
	private struct function parentsOf(required string name) {
		var class = wheelsGlobal.model(name);
		var parents = {};
		class.$classData().associations.each((associationName, declared) => {
			var parent = len(declared.modelName ?: "") ? declared.modelName : associationName;
			if (declared.type == "belongsTo" && !(declared.polymorphic ?: false) && hasTable(parent)) {
				var association = class.$expandedAssociations(include = associationName)[1];
				parents[association.foreignKey] = association.modelName;
			}
		});
		return parents;
	}

	private function fill(required string name, required numeric count) {
		var class = wheelsGlobal.model(name);
		var data = class.$classData();
		var choices = choicesOf(data).append(parentsOf(name).map((key, parent) => keysOf(parent)));
		var automatic = [data.timeStampOnCreateProperty ?: "", data.timeStampOnUpdateProperty ?: "", data.softDeleteColumn ?: ""];
		var formats = {};
		for (var rule in rulesOf(data, "$validatesFormatOf")) {
			formats[rule.property] = rule.type ?: "";
		}
		var existing = class.count(includeSoftDeletes = true, reload = true);
		for (var number = existing + 1; number <= existing + count; number++) {
			var values = {};
			for (var property in data.properties) {
				var column = data.properties[property];
				// SQLite's driver cannot take a blob from Wheels.
				if (column.nullable && reFindNoCase("blob", column.dataType)) {
					continue;
				}
				if (choices.keyExists(property)) {
					values[property] = choices[property].len() ? choices[property][(number - 1) % choices[property].len() + 1] : "";
				} else if (!automatic.findNoCase(property) && !(data.keys == property && isAssigned(column))) {
					var declared = (declaredKinds["#name#.#property#"] ?: "") & " " & (formats[property] ?: "");
					values[property] = invent(property, column, number, declared);
				}
			}
			for (var rule in rulesOf(data, "$validatesConfirmationOf")) {
				values[rule.property] = values[rule.property & "Confirmation"] = values[rule.property] ?: invent(rule.property, {}, number);
			}
			save(name, class.new(), values);
		}
	}

	private boolean function isAssigned(required struct key) {
		return key.validationType == "integer" || len(key.columnDefault ?: "") || reFindNoCase("uuid|uniqueidentifier", key.dataType);
	}

	private function save(required string name, required record, required struct values) {
		// Not through new(), which leaves out protected properties.
		structAppend(record, values);
		if (!record.save()) {
			var causes = record.allErrors().map((error) => error.message).toList("; ");
			throw(type = "WheelsLsp.InvalidSeed", message = "A made-up #name# is not valid: #len(causes) ? causes : 'a callback stopped its saving'#.");
		}
	}

	private array function keysOf(required string name) {
		var class = wheelsGlobal.model(name);
		var key = class.primaryKey(1);
		return queryColumnData(class.findAll(select = key, order = "#key# DESC", maxRows = 1000, reload = true, callbacks = false), key);
	}

	private array function rulesOf(required struct data, required string method) {
		var rules = duplicate(data.validations.onSave).append(data.validations.onCreate, true);
		return rules.filter((rule) => rule.method == method).map((rule) => rule.args);
	}

	/** The only values that a property may have, as with an enum. */
	private struct function choicesOf(required struct data) {
		var choices = {};
		for (var rule in rulesOf(data, "$validatesInclusionOf")) {
			choices[rule.property] = listToArray(rule.list);
		}
		return choices;
	}

	/** `declared` is the type by the migrations and the format by the validations, which the database may not show. */
	private any function invent(required string property, required struct column, required numeric number, string declared = "") {
		var kind = (column.dataType ?: "") & " " & (column.validationType ?: "") & " " & declared;
		if (reFindNoCase("bool|\bbit\b", kind)) {
			return number % 2;
		}
		if (reFindNoCase("binary|blob|bytea", kind)) {
			return charsetDecode("#property# #number#", "utf-8");
		}
		if (reFindNoCase("uuid|uniqueidentifier", kind)) {
			return lCase(createGUID());
		}
		if (findNoCase("json", kind)) {
			return "{}";
		}
		// SQLite has no types for these, so without a migration their names have to tell.
		if (reFindNoCase("date|time", kind) || reFind("[a-z](At|On|Date|_at|_on|_date)$", property)) {
			return dateTimeFormat(dateAdd("d", -number, now()), "yyyy-mm-dd HH:nn:ss");
		}
		if (reFindNoCase("\b(integer|float)\b", kind)) {
			return (column.validationType ?: "") == "float" ? number + 0.5 : number;
		}
		if (findNoCase("email", property & declared)) {
			return "person#number#@example.com";
		}
		if (reFindNoCase("url|website", property & declared)) {
			return "https://example.com/#number#";
		}
		var text = "#column.label ?: property# #number#";
		return val(column.size ?: 0) > 0 ? right(text, min(len(text), column.size)) : text;
	}

}
