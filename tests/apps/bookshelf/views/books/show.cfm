<cfoutput>
	<h1>#book.title#</h1>
	#linkTo(text="All books", route="books")#
</cfoutput>
