<cfscript>
// The engine's only entrance: a status check, a job, or a page that a running job asks its own app for.
if (!server.keyExists("wheelsLsp")) {
	folder = server.system.properties["catalina.base"];
	launch = deserializeJSON(fileRead(folder & "/launch.json", "utf-8"));
	structAppend(server, {wheelsLsp: {folder: folder, launch: launch}}, false);
}
engine = server.wheelsLsp;
watchdog = createObject("java", "wheelslsp.agent.Watchdog");
headers = getHttpRequestData(false).headers;
createObject("java", "wheelslsp.agent.Leftovers").clearThread(getPageContext());

if (compare(headers["X-Wheels-Lsp-Token"] ?: "", engine.launch.token) != 0) {
	// A spec's visit() cannot know the token. The host check keeps web pages out through DNS rebinding.
	job = engine.job ?: false;
	if (isObject(job) && job.order.servesPages && reFind("^(127\.0\.0\.1|localhost):\d+$", headers.host ?: "")) {
		job.servePage();
	} else {
		header statusCode=403;
	}
} else if (!headers.keyExists("X-Wheels-Lsp-Job")) {
	if (headers.keyExists("X-Wheels-Lsp-Keep-Alive")) {
		watchdog.keepAlive();
	}
	writeOutput(serializeJSON({
		"id": engine.launch.id,
		"pid": createObject("java", "java.lang.ProcessHandle").current().pid(),
		"busy": engine.keyExists("job")
	}));
} else {
	job = new wheelslsp.Job(engine.folder & "/jobs/" & headers["X-Wheels-Lsp-Job"]);
	job.liftTimeout();
	lock name="wheelsLspJob" timeout=86400 {
		engine.job = job;
		watchdog.beginJob(job.order.clientPid, job.order.graceMillis);
		started = getTickCount();
		try {
			job.start();
		} catch (any error) {
			job.fail(error);
		} finally {
			// Also reached after `abort` and `location`, which nothing can catch.
			isClean = false;
			try {
				isClean = job.finish();
				watchdog.endJob();
				job.send("end", {"millis": int(getTickCount() - started), "exits": !isClean});
			} catch (any error) {
				systemOutput(error, true);
			} finally {
				if (!isClean) {
					createObject("java", "java.lang.Runtime").getRuntime().halt(0);
				}
				engine.delete("job");
			}
		}
	}
}
</cfscript>
