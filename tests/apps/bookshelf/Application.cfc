component output="false" {
	include "wheels/functions.cfm";
}
