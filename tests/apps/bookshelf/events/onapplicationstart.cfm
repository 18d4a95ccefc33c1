<!--- This app has no migrations. It installs its own table. --->
<cfset QueryExecute(FileRead(ExpandPath("db/tables.sql")), {}, {datasource: get("dataSourceName")})>
