/**
 * Runs the app's seed files in one transaction.
 *
 * Wheels' own runSeeds() turns exceptions into prose, and in early versions keeps the rest when a record is invalid.
 */
component extends="wheels.Seeder" {

	struct function perform(required job, required struct input) {
		init();
		request.$wheelsSeeder = this;
		var environment = input.environment ?: application.wheels.environment;
		var files = ["/app/db/seeds.cfm", "/app/db/seeds/#environment#.cfm"].filter((file) => fileExists(expandPath(file)));
		job.atomically(() => files.each((file) => includeSeeds(file)));
		return {
			"files": files.map((file) => removeChars(file, 1, 1)),
			"records": this.results.map((result) => ({"model": result.model, "created": result.action == "created" ? 1 : 0, "skipped": result.action == "skipped" ? 1 : 0}))
		};
	}

	private function includeSeeds(required string seedFile) {
		include arguments.seedFile;
	}

	struct function seedOnce(required string modelName, required string uniqueProperties, required struct properties) {
		var result = super.seedOnce(argumentCollection = arguments);
		if (result.action == "failed") {
			var causes = result.errors.map((error) => error.message).toList("; ");
			throw(type = "WheelsLsp.InvalidSeed", message = "The #modelName# is not valid: #len(causes) ? causes : 'a callback stopped its saving'#.");
		}
		return result;
	}

}
