<cfoutput>
<h1>#params.q#</h1>
#linkTo(route="nowhere", text="Back")#
</cfoutput>
