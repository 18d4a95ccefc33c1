component extends="Model" {
}
