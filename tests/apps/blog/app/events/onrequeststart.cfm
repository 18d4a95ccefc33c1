<!--- Runs before each request. --->
