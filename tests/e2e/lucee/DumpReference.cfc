/** Everything that Lucee says about its own functions and tags. */
component {

	struct function perform(required job, required struct input) {
		var functions = [];
		for (var name in getFunctionList()) {
			functions.append(getFunctionData(name));
		}
		var tags = [];
		for (var name in getTagList().cf) {
			tags.append(getTagData("cf", name));
		}
		return {"functions": functions, "tags": tags};
	}

}
