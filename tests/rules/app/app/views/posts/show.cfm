<cfoutput>
<h1>#EncodeForHTML(post.title)#</h1>
#includePartial("form")#
</cfoutput>
