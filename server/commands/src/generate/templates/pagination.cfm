<cfset paging = pagination()>
<cfif paging.totalPages gt 1>
	<nav aria-label="Pages">
		<cfif paging.currentPage gt 1>
			<a href="#listAddress("page", Min(paging.currentPage - 1, paging.totalPages))#" rel="prev">Previous</a>
		</cfif>
		<span>Page #paging.currentPage# of #paging.totalPages#</span>
		<cfif paging.currentPage lt paging.totalPages>
			<a href="#listAddress("page", paging.currentPage + 1)#" rel="next">Next</a>
		</cfif>
	</nav>
</cfif>
