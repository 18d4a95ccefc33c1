<cfset paging = pagination()>
<cfif paging.totalPages gt 1>
	<nav aria-label="Pages">
		<cfif paging.currentPage gt 1>
			#linkTo(route="{{ route }}", params="page=#Min(paging.currentPage - 1, paging.totalPages)#", text="Previous", rel="prev")#
		</cfif>
		<span>Page #paging.currentPage# of #paging.totalPages#</span>
		<cfif paging.currentPage lt paging.totalPages>
			#linkTo(route="{{ route }}", params="page=#paging.currentPage + 1#", text="Next", rel="next")#
		</cfif>
	</nav>
</cfif>
