<form role="search">
	<label for="search">Search {{ records }}</label>
	<input type="search" id="search" name="q" value="#EncodeForHTMLAttribute(textParam("q"))#">
	<cfloop collection="#listOptions.query#" item="choice">
		<cfif choice neq "q"><input type="hidden" name="#choice#" value="#EncodeForHTMLAttribute(listOptions.query[choice])#"></cfif>
	</cfloop>
	<button type="submit">Search</button>
	<cfif listOptions.isNarrowed><a href="?">Show all</a></cfif>
</form>
