/**
 * The parent of every model.
 */
component extends="wheels.Model" {

	include "base/all.cfm";

}
