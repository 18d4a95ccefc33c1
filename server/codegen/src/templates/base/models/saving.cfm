<cfscript>
	// Like save(), for values from a visitor: each is stored as it was given, or gets an error. Wheels alone would store
	// another value, or let the database throw. `fields` has each property's label and type, as SQLite knows too few types.
	public boolean function saveChecked(required struct fields) {
		var given = changedValues(arguments.fields);
		var problems = [:];
		for (var name in given) {
			var read = readField(arguments.fields[name], name, given[name]);
			this[name] = read.value ?: "";
			if (StructKeyExists(read, "problem")) {
				problems[name] = read.problem;
			} else if (!isNew() && StructKeyExists(variables.wheels.class.properties, name) && Len(this[name]) && !hasChanged(name)) {
				// Wheels takes texts that mean the same date for equal, and would skip the change.
				variables.$persistedProperties[name] = "";
			}
		}
		if (StructIsEmpty(problems) && saveOrRollBack(arguments.fields, StructKeyArray(given))) {
			return true;
		}
		if (!StructIsEmpty(problems)) {
			valid();
		}
		for (var name in problems) {
			clearErrors(name);
			addError(property=name, message="#arguments.fields[name].label# #problems[name]#");
		}
		// The form shows what was typed.
		StructAppend(this, given);
		return false;
	}

	private struct function changedValues(required struct fields) {
		var values = [:];
		for (var name in arguments.fields) {
			var isStored = !isNew() && StructKeyExists(variables.$persistedProperties, name);
			if (StructKeyExists(this, name) && !(isStored && Compare(this[name].toString(), variables.$persistedProperties[name].toString()) == 0)) {
				values[name] = this[name];
			}
		}
		return values;
	}

	private struct function readField(required struct field, required string name, required any value) {
		var isText = IsInstanceOf(arguments.value, "java.lang.String");
		if (!isText && !IsNumeric(arguments.value) && IsDate(arguments.value)) {
			return {value: arguments.value};
		}
		var text = !isText && IsNumeric(arguments.value) ? plainNumber(arguments.value) : ToString(arguments.value);
		if (arguments.field.type == "links") {
			return readLinks(arguments.field, text);
		}
		if (ListFindNoCase(primaryKeys(), arguments.name) && (!isNew() || !text.matches("[\p{L}\p{N}_@-]+"))) {
			return {problem: isNew() ? "can hold only letters, digits, _, @ and -" : "cannot be changed"};
		}
		if (!Len(Trim(text))) {
			var isFree = ListFind("string,text", arguments.field.type) && !(arguments.field.required ?: false);
			return isFree ? readText(arguments.name, text) : {value: ""};
		}
		var read = readAs(arguments.field, arguments.name, text);
		if (StructKeyExists(arguments.field, "parent") && StructKeyExists(read, "value") && !arguments.field.parent.exists(key=read.value, reload=true)) {
			return {problem: "does not exist"};
		}
		return read;
	}

	private struct function readLinks(required struct field, required string text) {
		var keys = ListToArray(ListRemoveDuplicates(arguments.text));
		for (var key in keys) {
			if (!ReFind("^[1-9][0-9]{0,8}$", key) || !arguments.field.parent.exists(key=key, reload=true)) {
				return {problem: "include one that does not exist"};
			}
		}
		return {value: ArrayToList(keys)};
	}

	private boolean function saveOrRollBack(required struct fields, required array names) {
		var wasNew = isNew();
		var before = wasNew ? {} : StructCopy(variables.$persistedProperties);
		try {
			if (invokeWithTransaction(method="saveAndCompare", fields=arguments.fields, names=arguments.names)) {
				return true;
			}
		} catch (database failure) {
			// Classes 22 and 23 are a value that does not fit and a broken constraint. Anything else is the app's fault.
			if (!ReFind("^2[23]", failure.sqlState ?: "") && !Find("SQLITE_CONSTRAINT", failure.message)) {
				rethrow;
			}
			addErrorToBase(message="The database refused a value. It may be too large, or in use already.");
		}
		// The transaction was rolled back, so the object must forget it too.
		if (!wasNew) {
			variables.$persistedProperties = before;
		} else if (!isNew()) {
			$resetToNew();
		}
		return false;
	}

	// Wheels calls this from outside, so it is public.
	public boolean function saveAndCompare(required struct fields, required array names) {
		if (!save()) {
			return false;
		}
		var stored = findByKey(key=key(), reload=true, returnAs="query", callbacks=false, includeSoftDeletes=true);
		for (var name in arguments.names) {
			var field = arguments.fields[name];
			if (field.type == "links") {
				saveLinks(field, ListToArray(this[name]));
			} else if (QueryKeyExists(stored, name) && !isSameAs(field.type, this[name] ?: "", stored[name][1])) {
				addError(property=name, message=field.label & (Len(this[name] ?: "") ? " cannot be stored exactly" : " can't be empty"));
			}
		}
		return !hasErrors();
	}

	private void function saveLinks(required struct field, required array keys) {
		var missing = arguments.keys;
		for (var link in arguments.field.through.findAll(where="#arguments.field.own# = #key()#", returnAs="objects", reload=true)) {
			if (!ArrayDelete(missing, ToString(link[arguments.field.other]))) {
				link.delete(softDelete=false);
			}
		}
		for (var other in missing) {
			arguments.field.through.create(properties={"#arguments.field.own#": key(), "#arguments.field.other#": other});
		}
	}
</cfscript>
