<h1>Books</h1>
<cfoutput query="books">
	<p>#linkTo(text=books.title, route="book", key=books.isbn)#</p>
</cfoutput>
