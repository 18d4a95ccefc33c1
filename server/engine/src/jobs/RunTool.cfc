/** Loads one drop-in tool, then describes it or, given arguments, calls it. */
component {

	any function perform(required job, required struct input) {
		job.emit({});
		mount(input.folder);
		var path = "wheelslsptools." & input.component;
		if (isNull(input.arguments) && (getComponentMetadata(path).abstract ?: false)) {
			return {};
		}
		var tool = createObject("component", path);
		if (!isInstanceOf(tool, "Tool")) {
			return {};
		}
		if (structKeyExists(tool, "init")) {
			tool.init();
		}
		if (isNull(input.arguments)) {
			return {"value": {"name": tool.getName(), "description": tool.getDescription(), "inputSchema": tool.getInputSchema()}};
		}
		var result = tool.exec(input.arguments);
		return isNull(result) ? {} : {"value": redact(job, deserializeJSON(serializeJSON([result]))[1])};
	}

	private function mount(required string folder) {
		var settings = getApplicationSettings();
		var mappings = duplicate(settings.mappings ?: {}).append({"/wheelslsptools": folder});
		var bases = [{physical: server.wheelsLsp.folder & "/driver/tools"}].append(settings.componentPaths ?: [], true);
		application action="update" mappings=mappings componentPaths=bases;
		// Otherwise an edit takes some seconds to be seen.
		inspectTemplates();
		compileKeepingCase(folder);
	}

	/**
	 * Lucee compiles `{type: "object"}` to the key TYPE, which no client understands. Its switch for that is
	 * server-wide, so it is thrown for these files alone, and the app's code compiles as it does everywhere else.
	 */
	private function compileKeepingCase(required string folder) {
		var page = getPageContext();
		var config = page.getConfig().getConfigServerImpl();
		var upperCase = config.getClass().getSuperclass().getDeclaredField("dotNotationUpperCase");
		upperCase.setAccessible(true);
		var before = config.getDotNotationUpperCase();
		upperCase.set(config, false);
		try {
			for (var file in directoryList(folder, false, "name", (path) => listLast(path, ".") == "cfc")) {
				try {
					page.getPageSource("/wheelslsptools/" & file).loadPage(page, false);
				} catch (any ignored) {
					// It fails again for the tool that needs it.
				}
			}
		} finally {
			upperCase.set(config, before);
		}
	}

	private any function redact(required job, any value) {
		if (isNull(arguments.value)) {
			return;
		}
		if (isArray(value)) {
			return value.map((item) => redact(job, arguments.item ?: nullValue()));
		}
		if (isStruct(value)) {
			return value.map((key, item) => redact(job, arguments.item ?: nullValue()));
		}
		return isInstanceOf(value, "java.lang.String") ? job.redact(value) : value;
	}

}
