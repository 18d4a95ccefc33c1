<cfscript>
	// SerializeJSON() drops digits of a long number. So a number travels as marked text, which exactJson() unquotes.
	private string function jsonNumber(required any value) {
		return numberMark() & CreateObject("java", "java.math.BigDecimal").init(arguments.value.toString()).stripTrailingZeros().toPlainString();
	}

	private string function exactJson(required any data) {
		return ReReplace(SerializeJSON(arguments.data), '"#numberMark()#([^"]*)"', "\1", "all");
	}

	// No stored text can hold it, since each request has its own.
	private string function numberMark() {
		request.numberMark = request.numberMark ?: CreateUUID();
		return request.numberMark;
	}
</cfscript>
