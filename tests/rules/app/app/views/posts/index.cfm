<cfoutput query="posts">
	<p>#linkTo(route="post", key=posts.id, text=posts.title)# by #EncodeForHTML(name)#</p>
</cfoutput>
