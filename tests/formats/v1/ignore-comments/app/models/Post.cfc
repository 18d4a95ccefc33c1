component extends="Model" {
	function named(required string title) {
		// wheels-lsp-ignore: unknown-column, lower-case-direction The legacy view has this column.
		return findAll(where="titel = 'Café'", order="title desc");
	}

	function twice() {
		findAll(order="rank"); /* wheels-lsp-ignore: unknown-column */
		return findAll(order="rank");
	}
}
