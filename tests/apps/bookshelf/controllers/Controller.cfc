component extends="wheels.Controller" {
}
