/** Keeps the app up for a browser, until the client ends the job to start the app again. */
component {

	/** A file of H2 is closed after this time without a page, so that other commands can open it. */
	variables.RELEASE_MILLIS = 200;

	boolean function perform(required job, required struct input) {
		variables.job = arguments.job;
		variables.lastPage = getTickCount();
		variables.holdsDatabase = true;
		var isExclusive = (job.database.product ?: "") == "H2" && !job.database.isInMemory;
		job.emit({"kind": "ready"});
		while (!job.isCancelled()) {
			sleep(20);
			for (var mail in job.takeMail()) {
				job.emit({"kind": "mail"}.append(mail));
			}
			if (isExclusive && holdsDatabase) {
				releaseIfIdle();
			}
		}
		return true;
	}

	private function releaseIfIdle() {
		lock name="wheelsLspDatabase" timeout=60 {
			if (getTickCount() - lastPage > RELEASE_MILLIS && !job.agent("Threads").servesPage()) {
				new wheelslsp.Cleaner().emptyPools();
				job.agent("Connections").release();
				variables.holdsDatabase = false;
			}
		}
	}

	function onPageStart() {
		lock name="wheelsLspDatabase" timeout=60 {
			variables.holdsDatabase = true;
		}
	}

	function onPageEnd() {
		variables.lastPage = getTickCount();
	}

	function onPageError(required any error) {
		var page = getHttpRequestData(false).headers["X-Wheels-Lsp-Page"] ?: "";
		if (reFind("^\d+$", page)) {
			job.leaveNote(page, job.describe(error));
		}
	}

}
