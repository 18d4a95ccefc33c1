<!--- Copy this below a list whose action calls findAll(page=params.page, perPage=25, order="id"). --->
<cfoutput>
<cfif pagination().totalPages gt 1>
	<nav aria-label="Pages">
		<cfloop from="1" to="#pagination().totalPages#" index="pageNumber">
			<cfif pageNumber eq pagination().currentPage>
				<strong aria-current="page">#pageNumber#</strong>
			<cfelse>
				#linkTo(action=params.action, params="page=#pageNumber#", text=pageNumber)#
			</cfif>
		</cfloop>
	</nav>
</cfif>
</cfoutput>
