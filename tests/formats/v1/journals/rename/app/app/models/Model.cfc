component extends="wheels.Model" {
}
