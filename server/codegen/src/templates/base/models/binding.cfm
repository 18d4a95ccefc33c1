<cfscript>
	// Up to 4.0, Wheels keeps a function that a model replaces under a name with `super`. Later ones leave that to us.
	if (StructKeyExists(variables, "$buildQueryParamValues") && !StructKeyExists(this, "super$buildQueryParamValues")) {
		this["super$buildQueryParamValues"] = variables.$buildQueryParamValues;
	}
	variables.$buildQueryParamValues = variables.$bindAsItIs;
	this.$buildQueryParamValues = variables.$bindAsItIs;

	// On SQLite, Wheels stores text that looks like a date, such as "May 5", as a timestamp. It also cuts whole numbers to
	// 32 bits and fractions to 7 digits. This takes the place of its function, and binds each value as it is.
	public struct function $bindAsItIs(required string property) {
		var bound = Invoke(this, "super$buildQueryParamValues", {property: arguments.property});
		if (bound.type == "cf_sql_float") {
			bound.type = "cf_sql_double";
		}
		var adapter = GetMetadata(variables.wheels.class.adapter).name;
		// Wheels takes H2's varying text for text of a fixed length, which loses the spaces at its end.
		if (bound.type == "cf_sql_char" && FindNoCase("H2", adapter)) {
			bound.type = "cf_sql_varchar";
		}
		// The engine would round a long whole number on its way into a decimal column.
		if (bound.type == "cf_sql_numeric" && ReFind("^-?[0-9]{16,18}$", bound.value)) {
			bound.type = "cf_sql_bigint";
		}
		if (!FindNoCase("SQLite", adapter)) {
			return bound;
		}
		if (bound.type == "cf_sql_integer") {
			bound.type = "cf_sql_bigint";
		} else if (bound.type == "cf_sql_varchar" && IsInstanceOf(this[arguments.property], "java.lang.String")) {
			bound.value = this[arguments.property];
		}
		return bound;
	}
</cfscript>
