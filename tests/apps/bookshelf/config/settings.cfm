<cfset set(dataSourceName="bookshelf")>
