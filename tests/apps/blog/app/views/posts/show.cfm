<cfoutput>
	<h1>#EncodeForHtml(post.title)#</h1>
	<p>#EncodeForHtml(post.body)#</p>
	<p>#linkTo(route="posts", text="All posts")#</p>
</cfoutput>
