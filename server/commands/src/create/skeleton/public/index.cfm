<cfoutput>#application.wheels.dispatch.$request()#</cfoutput>
