<!--- Functions declared here are available in every view. --->
