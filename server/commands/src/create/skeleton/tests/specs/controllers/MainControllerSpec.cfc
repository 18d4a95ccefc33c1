component extends="wheels.WheelsTest" {

	function run() {
		describe("Main controller", () => {
			it("renders the home page", () => {
				var response = processRequest(params={controller: "Main", action: "index"}, returnAs="struct");

				expect(response.status).toBe(200);
				expect(response.body).toInclude("<h1>");
			});
		});
	}

}
