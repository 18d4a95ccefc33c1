<form role="search">
	<label for="search">Search {{ records }}</label>
	<input type="search" id="search" name="q" value="#EncodeForHTMLAttribute(textParam("q"))#">
	<button type="submit">Search</button>
	<cfif listOptions.isNarrowed><a href="?">Show all</a></cfif>
</form>
