component extends="Model" {
	function named(required string title) {
		return findAll(where="titel = 'Café'", order="title desc");
	}

	function twice() {
		findAll(order="rank");
		return findAll(order="rank");
	}
}
