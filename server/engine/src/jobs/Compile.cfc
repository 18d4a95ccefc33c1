/** Compiles files without running them or loading what they extend. */
component {

	array function perform(required job, required struct input) {
		var errors = [];
		for (var path in input.files) {
			try {
				compile(path);
			} catch (any error) {
				var exception = job.describe(error);
				var frame = exception.frames.filter((frame) => frame.path contains "wheelslsp_copy_");
				errors.append({"path": path, "line": frame[1].line ?: 1, "message": trim(exception.message & " " & exception.detail)});
			}
		}
		return errors;
	}

	/** Lucee compiles only what lies under a mapping. A copy named after its content does, and is never stale. */
	private function compile(required string path) {
		var content = fileReadBinary(path);
		var copy = "/copies/wheelslsp_copy_" & hash(toBase64(content)) & "." & lCase(listLast(path, "."));
		fileWrite(server.wheelsLsp.folder & "/driver" & copy, content);
		getPageContext().getPageSource("/wheelslsp" & copy).loadPage(getPageContext(), false);
	}

}
