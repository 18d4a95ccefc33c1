<h1>Posts</h1>
<ul>
	<cfoutput query="posts">
		<li>#linkTo(route="post", key=posts.id, text=posts.title)#</li>
	</cfoutput>
</ul>
