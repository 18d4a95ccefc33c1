<cfscript>
	// Wheels parses a where string, and misreads a quote inside a value. So text from a visitor is looked up here, as a
	// parameter. `conditions` holds pieces of SQL and, for each parameter, a struct with its value and type.
	public array function keysWhere(required array conditions, string order = primaryKey(1), boolean includeSoftDeletes = false) {
		var sql = ["SELECT #sqlColumn(primaryKey(1))# AS matched FROM #sqlName(tableName())# WHERE ("];
		ArrayAppend(sql, arguments.conditions, true);
		ArrayAppend(sql, ")");
		if (variables.wheels.class.softDeletion && !arguments.includeSoftDeletes) {
			ArrayAppend(sql, "AND #sqlName(variables.wheels.class.softDeleteColumn)# IS NULL");
		}
		ArrayAppend(sql, "ORDER BY #sqlColumn(ListFirst(arguments.order, " "))# #ListRest(arguments.order, " ")#");
		ArrayAppend(sql, ListFirst(arguments.order, " ") == primaryKey(1) ? "" : ", #sqlColumn(primaryKey(1))#");
		var adapter = variables.wheels.class.adapter;
		var runner = StructKeyExists(adapter, "$querySetup") ? "$querySetup" : "$query";
		return QueryColumnData(Invoke(adapter, runner, {sql: sql, parameterize: true}).query, "matched");
	}

	// The keys of the records that have this text in a property, in any letter case.
	public array function keysWithText(required string property, required string text) {
		return keysWhere(textIs(arguments.property, arguments.text));
	}

	// A where string for these keys.
	public string function whereKeyIn(required array keys) {
		var isNumber = validationTypeForProperty(primaryKey(1)) != "string";
		var list = isNumber ? ArrayToList(arguments.keys) : "'#ArrayToList(arguments.keys, "','")#'";
		return primaryKey(1) & (ArrayLen(arguments.keys) ? " IN (#list#)" : " IS NULL");
	}

	public string function sqlColumn(required string property) {
		return sqlName(variables.wheels.class.properties[arguments.property].column);
	}

	private string function sqlName(required string name) {
		var adapter = variables.wheels.class.adapter;
		return StructKeyExists(adapter, "$quoteIdentifier") ? adapter.$quoteIdentifier(arguments.name) : arguments.name;
	}

	private array function textIs(required string property, required string text) {
		return ["LOWER(#sqlColumn(arguments.property)#) = LOWER(", {value: arguments.text, type: "cf_sql_varchar"}, ")"];
	}

	// Wheels' own check misses a duplicate that holds an apostrophe, and an email address in other letter case.
	public void function $validatesUniquenessOf(required string property, required string message, string scope = "", boolean includeSoftDeletes = true) {
		if (!Len(this[arguments.property]) || IsBoolean(variables.wheels.class.tableName)) {
			return;
		}
		var conditions = ["1 = 1"];
		for (var name in ListToArray(ListAppend(arguments.property, arguments.scope), ", ")) {
			ArrayAppend(conditions, "AND");
			if (!Len(this[name] ?: "")) {
				ArrayAppend(conditions, "#sqlColumn(name)# IS NULL");
			} else if (IsValid("email", this[name])) {
				ArrayAppend(conditions, textIs(name, this[name]), true);
			} else {
				ArrayAppend(conditions, ["#sqlColumn(name)# =", $buildQueryParamValues(name)], true);
			}
		}
		if (!isNew()) {
			ArrayAppend(conditions, "AND NOT (1 = 1");
			for (var name in ListToArray(primaryKeys())) {
				var own = {value: variables.$persistedProperties[name] ?: this[name], type: variables.wheels.class.properties[name].type};
				ArrayAppend(conditions, ["AND #sqlColumn(name)# =", own], true);
			}
			ArrayAppend(conditions, ")");
		}
		if (ArrayLen(keysWhere(conditions=conditions, includeSoftDeletes=arguments.includeSoftDeletes))) {
			var holder = ArrayLen(keysWhere(conditions)) ? "" : " by a deleted record";
			addError(property=arguments.property, message=$validationErrorMessage(argumentCollection=arguments) & holder);
		}
	}
</cfscript>
