<cfscript>
	// Reads text as the type of a field. Gives {value} in the form to store, or {problem}.
	private struct function readAs(required struct field, required string name, required string text) {
		switch (arguments.field.type) {
			case "integer":
			case "biginteger":
			case "decimal":
			case "float":
				return readNumber(arguments.field, Trim(arguments.text));
			case "date":
			case "time":
			case "datetime":
				return readMoment(arguments.field.type, Trim(arguments.text));
			case "boolean":
				var position = ArrayFindNoCase(["false", "true", "0", "1", "no", "yes"], arguments.text);
				return position ? {value: (position + 1) % 2} : {problem: "must be true or false"};
			case "enum":
				var isListed = ListFind(arguments.field.choices, arguments.text);
				return isListed ? {value: arguments.text} : {problem: "must be one of #arguments.field.choices#"};
			default:
				return readText(arguments.name, arguments.text);
		}
	}

	private struct function readText(required string name, required string text) {
		var limit = Val(variables.wheels.class.properties[arguments.name].size);
		if (limit > 0 && Len(arguments.text) > limit) {
			return {problem: "can have at most #limit# characters"};
		}
		if (arguments.text.matches("(?s).*[[\p{Cc}\p{Cs}]&&[^\t\r\n]].*")) {
			return {problem: "cannot hold control characters"};
		}
		// With this.scriptProtect on, the engine has already put this in the place of a tag such as script.
		if (FindNoCase("<" & "invalidTag", arguments.text)) {
			return {problem: "cannot hold that HTML tag"};
		}
		return {value: arguments.text};
	}

	private struct function readNumber(required struct field, required string text) {
		if (Len(arguments.text) > 120 || !ReFind("^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,2})?$", arguments.text)) {
			return {problem: "must be a number"};
		}
		var number = plainNumber(arguments.text);
		var places = arguments.field.scale ?: 0;
		if (arguments.field.type != "float" && Len(ListRest(number, ".")) > places) {
			return {problem: places ? "can have at most #places# decimal places" : "must be a whole number"};
		}
		// The digits are compared as text, since CFML may round a long number.
		var whole = ReReplace(ListFirst(number, "."), "^-?0*", "");
		var limits = {integer: "2147483647", biginteger: "9223372036854775807"};
		var limit = limits[arguments.field.type] ?: RepeatString("9", (arguments.field.precision ?: 99) - places);
		if (Len(whole) > Len(limit) || (Len(whole) == Len(limit) && Compare(whole, limit) > 0)) {
			limit = (Len(limit) ? limit : "0") & (places ? "." & RepeatString("9", places) : "");
			return {problem: "must be between -#limit# and #limit#"};
		}
		return {value: number};
	}

	// CFML would guess at "1/2", and take the year 0024 for 2024.
	private struct function readMoment(required string type, required string text) {
		var day = "[1-9][0-9]{3}-[0-9]{2}-[0-9]{2}";
		var clock = "([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9])?";
		var shapes = {date: day, time: clock, datetime: "#day#[T ]#clock#"};
		var examples = {date: "a date such as 2030-01-31", time: "a time such as 09:30", datetime: "a date and time such as 2030-01-31 09:30"};
		var isReal = arguments.text.matches(shapes[arguments.type]);
		if (isReal && arguments.type != "time") {
			var parts = ListToArray(Left(arguments.text, 10), "-");
			isReal = parts[2] >= 1 && parts[2] <= 12 && parts[3] >= 1 && parts[3] <= DaysInMonth(CreateDate(parts[1], parts[2], 1));
		}
		if (!isReal) {
			return {problem: "must be #examples[arguments.type]#"};
		}
		return {value: Replace(arguments.text, "T", " ") & (ListLen(arguments.text, ":") == 2 ? ":00" : "")};
	}

	// Whether the database gave back the value that it was given. Some round a number or shift a time in silence.
	private boolean function isSameAs(required string type, required any given, required any stored) {
		if (!Len(arguments.given) || !Len(arguments.stored)) {
			return !Len(arguments.given) && !Len(arguments.stored);
		}
		if (ListFind("integer,biginteger,decimal,float", arguments.type)) {
			return Compare(plainNumber(arguments.given), plainNumber(arguments.stored)) == 0;
		}
		var masks = {date: "yyyy-mm-dd", time: "HH:nn:ss", datetime: "yyyy-mm-dd HH:nn:ss"};
		if (StructKeyExists(masks, arguments.type) && IsInstanceOf(arguments.given, "java.lang.String")) {
			return Compare(DateTimeFormat(arguments.stored, masks[arguments.type]), arguments.given) == 0;
		}
		return true;
	}

	// CFML's own conversion of a number to text drops digits.
	private string function plainNumber(required any value) {
		return CreateObject("java", "java.math.BigDecimal").init(arguments.value.toString()).stripTrailingZeros().toPlainString();
	}
</cfscript>
