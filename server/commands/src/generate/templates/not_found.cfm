<cfset pageTitle = "Not found">
<cfoutput>
<h1>Not found</h1>
<p>There is no such {{ noun }}. It may have been deleted.</p>
<p>#linkTo(route="{{ route }}", text="Back to the list")#</p>
</cfoutput>
