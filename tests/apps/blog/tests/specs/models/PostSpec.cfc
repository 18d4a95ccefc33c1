component extends="wheels.WheelsTest" {

	function run() {
		describe("Post", () => {
			it("is valid with a title", () => {
				expect(model("Post").new(title="First light").valid()).toBeTrue();
			});

			it("needs a title", () => {
				expect(model("Post").new(title="").valid()).toBeFalse();
			});
		});
	}

}
