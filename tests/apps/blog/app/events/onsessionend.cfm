<!--- Runs when a session ends. --->
